package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import halfwheel.stage.Life;
import java.util.Map;

/** `delay = "delay-plugin"`: an exchange that holds each message, and then routes it to the timeout service's queue. */
final class DelayedExchange {
    private final Shop shop;
    private final RabbitMq rabbit;
    private final String name;

    DelayedExchange(Shop shop, RabbitMq rabbit) throws Exception {
        this.shop = shop;
        this.rabbit = rabbit;
        name = "timeouts-" + shop.index;
        shop.stage.addShared("delay-store", rabbit.server);
        Amqp.declare(rabbit, name, "quorum", null, Map.of());
        Amqp.declare(rabbit, channel -> {
            channel.exchangeDeclare(name, "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
            channel.queueBind(name, name, "");
        });
    }

    Timeouts.Mechanism start(Life life) throws Exception {
        Amqp.subscribe(shop, rabbit, life, Amqp.Subscription.plain(name), (order, id) -> shop.book.cancel(life, order));
        Amqp amqp = new Amqp(shop, rabbit, life, Channel::confirmSelect);
        return order -> shop.stage.step(life, "arm-timer", order.id, () -> {
            Map<String, Object> delay = Map.of("x-delay", Math.max(0, order.due() - shop.stage.time.now()));
            amqp.publish(name, "", new AMQP.BasicProperties.Builder().deliveryMode(2).headers(delay).build(), order, true);
        });
    }
}
