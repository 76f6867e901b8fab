@Service
public class KafkaBeforeDatabase {
    public void createOrder(Order order) {
        KafkaProducer producer = producerPool.take(); //# kafka-init
        producer.beginTransaction(); //# kafka-begin
        try {
            transactionTemplate.executeWithoutResult(status -> {
                orderMapper.insert(order); //# insert-order
                producer.send(order); //# kafka-send
                producer.commitTransaction(); //# kafka-commit
            }); //# local-commit local.committed
        } catch (RuntimeException e) {
            if (producer.isInTransaction()) {
                producer.abortTransaction(); //# kafka-abort
            }
        }
    }
}
