@Service
public class WriteToOutbox {
    @Transactional
    public void createOrder(Order order) {
        orderMapper.insert(order); //# insert-order
        outboxRepository.append(order); //# insert-outbox
    } //# local-commit outbox.committed
}
