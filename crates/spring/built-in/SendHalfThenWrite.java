@Service
public class SendHalfThenWrite {
    @Value("${orders.check}")
    private String check;

    public void createOrder(Order order) {
        var message = MessageBuilder.withPayload(order).setHeader("KEYS", order.getId()).build();
        rocketMQTemplate.sendMessageInTransaction("ORDER_TOPIC", message, order);
        transactionTemplate.executeWithoutResult(status -> {
            orderMapper.insert(order); //# insert-order
            if (check.equals("fence-row")) {
                transactionLogMapper.insert(order.getId(), "COMMITTED");
            }
        }); //# local-commit local.committed
    }
}
