package halfwheel.pulsar;

import halfwheel.common.Table;
import halfwheel.shop.Shop;
import halfwheel.shop.Timeouts;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stock;
import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.ConsumerBuilder;
import org.apache.pulsar.client.api.DeadLetterPolicy;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.PulsarClientException;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.client.api.SubscriptionType;
import org.apache.pulsar.client.impl.PulsarClientImpl;

/** `broker = "pulsar"` and `delay = "deliver-after"`: a topic, and a shared subscription for each service. A body is an order's id. */
final class Topics {
    private interface Listener {
        void handle(Order order, String messageId) throws Exception;
    }

    private final Shop shop;
    private final Table settings;
    private final String topic;

    Topics(Shop shop) throws Exception {
        this.shop = shop;
        settings = shop.scenario.table("pulsar");
        topic = "orders-" + shop.index;
        if (shop.scenario.is("delay", "deliver-after")) {
            shop.timers = this::startTimeouts;
            return;
        }
        shop.mayBeSilentFor(settings.millis("nack_delay", 0));
        for (Stock service : shop.stocks) {
            startService(service);
        }
        shop.publishers = life -> {
            Producer<String> producer = connect(life, 1).newProducer(Schema.STRING).topic(topic).create();
            return order -> producer.send(order.id);
        };
    }

    private void startService(Stock service) throws Exception {
        String deadLetters = topic + "-" + service.name + "-DLQ";
        shop.stage.start(deadLetters, 1, life -> subscribe(connect(life, 1), life, deadLetters, "watch",
                (order, id) -> service.noteParked(order, shop.stage.time.mark())).subscribe());
        int threads = service.settings.number("threads", 1);
        shop.stage.start(service.name, service.instances(), life -> {
            PulsarClient client = connect(life, threads);
            // A consumer's listener has one thread, so more threads take more consumers.
            for (int thread = 0; thread < threads; thread++) {
                var consumer = subscribe(client, life, topic, service.name, (order, id) -> shop.consume(service, life, order, id))
                        .receiverQueueSize(settings.number("receiver_queue", 1_000))
                        .negativeAckRedeliveryDelay(settings.millis("nack_delay", 60_000), TimeUnit.MILLISECONDS);
                if (service.settings.has("max_retries")) {
                    consumer.deadLetterPolicy(DeadLetterPolicy.builder().maxRedeliverCount(service.settings.number("max_retries", 0)).build());
                }
                consumer.subscribe();
            }
            return life;
        });
    }

    private Timeouts.Mechanism startTimeouts(Life life) throws Exception {
        PulsarClient client = connect(life, 1);
        boolean isExclusive = shop.scenario.table("timeouts").is("subscription", "exclusive");
        subscribe(client, life, topic, "timeouts", (order, id) -> shop.book.cancel(life, order))
                .subscriptionType(isExclusive ? SubscriptionType.Exclusive : SubscriptionType.Shared).subscribe();
        Producer<String> producer = client.newProducer(Schema.STRING).topic(topic).create();
        return order -> shop.stage.step(life, "arm-timer", order.id,
                () -> producer.newMessage().value(order.id).deliverAt(shop.stage.time.wallClock(order.due())).send());
    }

    private ConsumerBuilder<String> subscribe(PulsarClient client, Life life, String from, String name, Listener listener) {
        return client.newConsumer(Schema.STRING).topic(from).subscriptionName(name).subscriptionType(SubscriptionType.Shared)
                .messageListener((consumer, message) -> {
                    Order order = shop.stage.orders.get(message.getValue());
                    if (shop.stage.listen(life, () -> listener.handle(order, message.getMessageId().toString()))) {
                        consumer.acknowledgeAsync(message);
                    } else if (!life.isOver()) {
                        consumer.negativeAcknowledge(message);
                    }
                });
    }

    /** A crash drops the connections, with no goodbye and no last acks, and keeps the client from opening others. */
    private static PulsarClient connect(Life life, int threads) throws PulsarClientException {
        PulsarClient client = Main.client().listenerThreads(threads).build();
        life.onCrash(() -> {
            ((PulsarClientImpl) client).timer().stop();
            ((PulsarClientImpl) client).getCnxPool().close();
        });
        return client;
    }
}
