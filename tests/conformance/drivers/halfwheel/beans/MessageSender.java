package halfwheel.beans;

import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.apache.rocketmq.spring.support.RocketMQHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** The built-in code's sender. The order's id is its message's key. */
public record MessageSender(RocketMQTemplate template) {
    public static final String TOPIC = "ORDER_TOPIC";

    public void send(Order order) {
        template.syncSend(TOPIC, message(order));
    }

    public void sendInTransaction(Order order) {
        template.sendMessageInTransaction(TOPIC, message(order), order);
    }

    private static Message<Order> message(Order order) {
        return MessageBuilder.withPayload(order).setHeader(RocketMQHeaders.KEYS, order.getId()).build();
    }
}
