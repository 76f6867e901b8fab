package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.StepFailed;
import halfwheel.stage.Stock;
import halfwheel.stage.TwoWrites.Publisher;
import java.util.Map;
import java.util.UUID;

/** `broker = "rabbitmq"`: an exchange, and for each consumer service a queue, its consumers and its dead letters. */
final class StockQueue {
    /** The broker closes a connection within three heartbeat timeouts of its last packet. */
    private static final long SILENCE_IS_NOTICED = 180_000;

    private final Shop shop;
    private final RabbitMq rabbit;
    private final Table settings;
    private final String exchange;

    StockQueue(Shop shop, RabbitMq rabbit) throws Exception {
        this.shop = shop;
        this.rabbit = rabbit;
        settings = shop.scenario.table("rabbitmq");
        exchange = "orders-" + shop.index;
        shop.stage.addShared("broker", rabbit.server);
        if (shop.stage.faults.has("power-loss")) {
            shop.mayBeSilentFor(SILENCE_IS_NOTICED);
        }
        Amqp.declare(rabbit, channel -> channel.exchangeDeclare(exchange, "fanout", true));
        for (Stock service : shop.stocks) {
            startService(service);
        }
    }

    /** A dropped `send-ack` is a confirm that the application does not get to see. */
    Publisher publisher(Life life) throws Exception {
        boolean confirms = settings.flag("confirms", true);
        Amqp amqp = new Amqp(shop, rabbit, life, confirms ? Channel::confirmSelect : channel -> {});
        return order -> {
            int mode = settings.flag("persistent", true) ? 2 : 1;
            var properties = new AMQP.BasicProperties.Builder().deliveryMode(mode).messageId(UUID.randomUUID().toString()).build();
            amqp.publish(exchange, "", properties, order, confirms);
            if (shop.stage.faults.drops("send-ack", order.id)) {
                shop.stage.time.during(() -> shop.stage.time.sleep(Amqp.CONFIRM_TIMEOUT));
                throw new StepFailed();
            }
        };
    }

    private void startService(Stock service) throws Exception {
        String queue = service.name + "-" + shop.index;
        String deadLetters = queue + "-dead";
        String type = settings.text("queue_type", "quorum");
        int retries = service.settings.number("max_retries", -1);
        Amqp.declare(rabbit, deadLetters, "classic", null, Map.of());
        Amqp.declare(rabbit, queue, type, settings.flag("dead_letter_exchange", true) ? deadLetters : null,
                type.equals("quorum") && retries >= 0 ? Map.of("x-delivery-limit", retries) : Map.of());
        Amqp.declare(rabbit, channel -> channel.queueBind(queue, exchange, ""));
        shop.stage.start(deadLetters, 1, life -> Amqp.subscribe(shop, rabbit, life, Amqp.Subscription.plain(deadLetters),
                (order, id) -> service.noteParked(order, shop.stage.time.mark())));
        var subscription = new Amqp.Subscription(
                queue, settings.number("prefetch", 250), service.settings.number("threads", 1), settings.is("ack", "auto"), retries != 0);
        shop.stage.start(service.name, service.instances(),
                life -> Amqp.subscribe(shop, rabbit, life, subscription, (order, id) -> shop.consume(service, life, order, id)));
    }
}
