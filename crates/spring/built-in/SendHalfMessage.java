@Service
public class SendHalfMessage {
    public void createOrder(Order order) {
        rocketMQTemplate.sendMessageInTransaction("ORDER_TOPIC", order, order);
    }
}
