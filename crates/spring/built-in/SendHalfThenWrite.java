@Service
public class SendHalfThenWrite {
    @Value("${orders.check}")
    private String check;

    public void createOrder(Order order) {
        rocketMQTemplate.sendMessageInTransaction("ORDER_TOPIC", order, order);
        transactionTemplate.executeWithoutResult(status -> {
            orderMapper.insert(order); //# insert-order
            if (check.equals("fence-row")) {
                transactionLogMapper.insert(order.getId(), "COMMITTED");
            }
        }); //# local-commit local.committed
    }
}
