@Service
public class SendHalfMessage {
    public void createOrder(Order order) {
        var message = MessageBuilder.withPayload(order).setHeader("KEYS", order.getId()).build();
        rocketMQTemplate.sendMessageInTransaction("ORDER_TOPIC", message, order);
    }
}
