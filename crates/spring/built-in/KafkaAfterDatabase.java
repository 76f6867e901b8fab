@Service
public class KafkaAfterDatabase {
    public void createOrder(Order order) {
        KafkaProducer producer = producerPool.take(); //# kafka-init
        producer.beginTransaction(); //# kafka-begin
        try {
            transactionTemplate.executeWithoutResult(status -> {
                orderMapper.insert(order); //# insert-order
                producer.send(order); //# kafka-send
            }); //# local-commit local.committed
            producer.commitTransaction(); //# kafka-commit
        } catch (RuntimeException e) {
            producer.abortTransaction(); //# kafka-abort
        }
    }
}
