package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A service's channel to RabbitMQ, opened again when the broker is back from a crash. A message's body is an order's id. */
final class Amqp {
    private static final long RECONNECT_EVERY = 100;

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
            return new Subscription(queue, 250, 20, false, true);
        }
    }

    private final Shop shop;
    private final Life life;
    private final Opener opener;
    private Channel channel;

    Amqp(Shop shop, Life life, Opener opener) throws Exception {
        this.shop = shop;
        this.life = life;
        this.opener = opener;
        Stage.succeeds(this::channel);
    }

    /** What leaves the queue unconsumed goes to `deadLetters`, or nowhere if that is null. */
    static void declare(Shop shop, String name, String type, String deadLetters, Map<String, Object> more) throws Exception {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-queue-type", type);
        if (deadLetters != null) {
            arguments.putAll(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", deadLetters));
        }
        new Amqp(shop, new Life(), channel -> channel.queueDeclare(name, true, false, false, arguments)).channel.getConnection().close();
    }

    static void subscribe(Shop shop, Life life, Subscription subscription, Listener listener) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(subscription.threads);
        Amqp amqp = new Amqp(shop, life, channel -> {
            channel.basicQos(subscription.prefetch);
            channel.basicConsume(subscription.queue, subscription.acksItself, (tag, delivery) ->
                    threads.execute(() -> shop.stage.time.watch(() -> {
                        life.check();
                        Order order = shop.stage.orders.get(new String(delivery.getBody()));
                        shop.stage.time.during(() -> {
                            boolean isDone = Stage.succeeds(() -> listener.handle(order, delivery.getProperties().getMessageId()));
                            life.check();
                            answer(channel, subscription, delivery, isDone);
                        });
                    })), tag -> {});
        });
        shop.stage.every(life, RECONNECT_EVERY, amqp::channel);
    }

    /** Returns once the broker has confirmed the message, if the channel is in confirm mode and `awaitsConfirm`. */
    synchronized void publish(String queue, AMQP.BasicProperties properties, Order order, boolean awaitsConfirm) throws Exception {
        long start = System.currentTimeMillis();
        channel().basicPublish("", queue, properties, order.id.getBytes());
        if (awaitsConfirm) {
            channel.waitForConfirmsOrDie(5_000);
        }
        shop.stage.time.requireQuick("a confirm", start);
    }

    private static void answer(Channel channel, Subscription subscription, Delivery delivery, boolean isDone) throws IOException {
        long tag = delivery.getEnvelope().getDeliveryTag();
        // A tag means nothing on any other channel.
        if (subscription.acksItself || !channel.isOpen()) {
            return;
        }
        if (isDone) {
            channel.basicAck(tag, false);
        } else {
            channel.basicNack(tag, false, subscription.requeues);
        }
    }

    private synchronized Channel channel() throws Exception {
        shop.servers.rabbit().server.requireUp();
        if (channel == null || !channel.isOpen()) {
            channel = shop.servers.rabbit().connect(life).createChannel();
            opener.prepare(channel);
        }
        return channel;
    }
}
