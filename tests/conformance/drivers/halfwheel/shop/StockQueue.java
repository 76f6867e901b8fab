package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;
import java.util.Map;
import java.util.UUID;

/** `broker = "rabbitmq"`: the stock service's queue, its consumers and its dead letters. */
final class StockQueue {
    private static final long CONFIRM_TIMEOUT = 5_000;

    final class Publisher {
        private final Amqp amqp;

        Publisher(Life life) throws Exception {
            amqp = new Amqp(shop, life, settings.flag("confirms", true) ? Channel::confirmSelect : channel -> {});
        }

        /** Builds a new message. A dropped `send-ack` is a confirm that the application does not get to see. */
        void send(Order order) throws Exception {
            int mode = settings.flag("persistent", true) ? 2 : 1;
            var properties = new AMQP.BasicProperties.Builder().deliveryMode(mode).messageId(UUID.randomUUID().toString()).build();
            amqp.publish(name, properties, order, settings.flag("confirms", true));
            if (shop.stage.faults.drops("send-ack", order.id)) {
                shop.stage.time.during(() -> shop.stage.time.sleep(CONFIRM_TIMEOUT));
                throw new StepFailed();
            }
        }
    }

    private final Shop shop;
    private final Table settings;
    private final String name;

    StockQueue(Shop shop) throws Exception {
        this.shop = shop;
        settings = shop.scenario.table("rabbitmq");
        name = "stock-" + shop.index;
        shop.stage.add("broker", shop.servers.rabbit().server);
        Table stock = shop.scenario.table("stock");
        int retries = stock.number("max_retries", -1);
        String type = settings.text("queue_type", "quorum");
        String deadLetters = name + "-dead";
        Amqp.declare(shop, deadLetters, "classic", null, Map.of());
        Amqp.declare(shop, name, type, settings.flag("dead_letter_exchange", true) ? deadLetters : null,
                type.equals("quorum") && retries >= 0 ? Map.of("x-delivery-limit", retries) : Map.of());
        shop.stage.start("dead-letters", 1, life -> subscribe(life, Amqp.Subscription.plain(deadLetters), (order, id) -> order.parked = shop.stage.time.mark()));
        var subscription = new Amqp.Subscription(
                name, settings.number("prefetch", 250), stock.number("threads", 20), settings.is("ack", "auto"), retries != 0);
        shop.stage.start("stock", stock.number("instances", 1), life -> subscribe(life, subscription, (order, id) -> consume(life, order, id)));
    }

    private Life subscribe(Life life, Amqp.Subscription subscription, Amqp.Listener listener) throws Exception {
        Amqp.subscribe(shop, life, subscription, listener);
        return life;
    }

    private void consume(Life life, Order order, String messageId) throws Exception {
        Table stock = shop.scenario.table("stock");
        String key = shop.stock.receive(order, messageId);
        long ttl = stock.millis("redis_ttl", 300_000);
        switch (stock.text("dedupe", "none")) {
            case "redis-first", "redis-then-unique-key" -> {
                boolean isNew = shop.stage.ask(life, "dedupe", order.id, () -> shop.redis.setIfAbsent(key, ttl));
                if (isNew && !Stage.succeeds(() -> shop.stock.consume(life, order, key))) {
                    if (stock.flag("delete_on_error", false)) {
                        shop.redis.call(jedis -> jedis.del(key));
                    }
                    throw new StepFailed();
                }
            }
            case "unique-key-then-redis" -> {
                if (!shop.redis.call(jedis -> jedis.exists(key))) {
                    shop.stock.consume(life, order, key);
                    shop.redis.setIfAbsent(key, ttl);
                }
            }
            default -> shop.stock.consume(life, order, key);
        }
    }
}
