package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;

/** A service's dealings with RabbitMQ: a channel to publish on, and Spring AMQP's listener container. A body is an order's id. */
final class Amqp {
    static final long CONFIRM_TIMEOUT = 5_000;
    /** The container's `recoveryInterval`, and the second that it takes to notice a closed connection. */
    private static final long RECONNECTS_WITHIN = 6_000;

    interface Opener {
        void prepare(Channel channel) throws Exception;
    }

    /** Returns to have the message acked, and throws for a nack. */
    interface Listener {
        void handle(Order order, String messageId) throws Exception;
    }

    /** With `acksItself` the broker waits for no answer. Without `requeues` a failed message is rejected for good. */
    record Subscription(String queue, int prefetch, int threads, boolean acksItself, boolean requeues) {
        static Subscription plain(String queue) {
            return new Subscription(queue, 250, 1, false, true);
        }
    }

    private final Shop shop;
    private final RabbitMq rabbit;
    private final Life life;
    private final Opener opener;
    private Channel channel;

    Amqp(Shop shop, RabbitMq rabbit, Life life, Opener opener) throws Exception {
        this.shop = shop;
        this.rabbit = rabbit;
        this.life = life;
        this.opener = opener;
        Stage.succeeds(this::channel);
    }

    static void declare(RabbitMq rabbit, Opener declarations) throws Exception {
        try (var connection = rabbit.connect(new Life())) {
            declarations.prepare(connection.createChannel());
        }
    }

    /** What leaves the queue unconsumed goes to `deadLetters`, or nowhere if that is null. */
    static void declare(RabbitMq rabbit, String name, String type, String deadLetters, Map<String, Object> more) throws Exception {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-queue-type", type);
        if (deadLetters != null) {
            arguments.putAll(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", deadLetters));
        }
        declare(rabbit, channel -> channel.queueDeclare(name, true, false, false, arguments));
    }

    static Life subscribe(Shop shop, RabbitMq rabbit, Life life, Subscription subscription, Listener listener) {
        shop.mayBeSilentFor(RECONNECTS_WITHIN);
        var container = new SimpleMessageListenerContainer(new CachingConnectionFactory(rabbit.factory(life)));
        container.setQueueNames(subscription.queue);
        container.setPrefetchCount(subscription.prefetch);
        container.setConcurrentConsumers(subscription.threads);
        container.setAcknowledgeMode(subscription.acksItself ? AcknowledgeMode.NONE : AcknowledgeMode.AUTO);
        container.setDefaultRequeueRejected(subscription.requeues);
        container.setMessageListener(message -> {
            Order order = shop.stage.orders.get(new String(message.getBody()));
            if (!shop.stage.listen(life, () -> listener.handle(order, message.getMessageProperties().getMessageId()))) {
                throw new IllegalStateException("the listener failed");
            }
        });
        container.start();
        life.onCrash(() -> new Thread(container::stop).start());
        return life;
    }

    /** Returns once the broker has confirmed the message, if the channel is in confirm mode and `awaitsConfirm`. */
    synchronized void publish(String exchange, String key, AMQP.BasicProperties properties, Order order, boolean awaitsConfirm)
            throws Exception {
        long start = System.currentTimeMillis();
        channel().basicPublish(exchange, key, properties, order.id.getBytes());
        if (awaitsConfirm) {
            channel.waitForConfirmsOrDie(CONFIRM_TIMEOUT);
        }
        shop.stage.time.requireQuick("a confirm", start);
    }

    /** Opens a channel if the last has closed, as `RabbitTemplate` does. */
    private synchronized Channel channel() throws Exception {
        if (channel == null || !channel.isOpen()) {
            try {
                channel = rabbit.connect(life).createChannel();
            } catch (ConnectException refused) {
                throw new StepFailed();
            }
            opener.prepare(channel);
        }
        return channel;
    }
}
