package halfwheel.kafkashop;

import halfwheel.common.Table;
import halfwheel.shop.Shop;
import halfwheel.stage.Life;
import halfwheel.stage.StepFailed;
import halfwheel.stage.Stock;
import halfwheel.stage.TwoWrites.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** One case's topic, its producers, and a consumer group for each service. */
final class OrderTopic {
    /** What a broker's restart or an election may take, on top of a session. */
    private static final long RECOVERS_WITHIN = 12_000;

    final Shop shop;
    final Brokers brokers;
    final Table settings;
    final String name;
    private final int partitions;

    OrderTopic(Shop shop, Brokers brokers) throws Exception {
        this.shop = shop;
        this.brokers = brokers;
        settings = shop.scenario.table("kafka");
        name = "orders-" + shop.index;
        partitions = shop.stock.settings.number("queues", 4);
        brokers.addTo(shop.stage);
        brokers.createTopic(name, partitions, Map.of("min.insync.replicas", settings.text("min_insync_replicas", "1")));
        boolean losesAMember = shop.stocks.stream().anyMatch(service -> shop.stage.faults.names(service.name));
        shop.mayBeSilentFor(RECOVERS_WITHIN + (losesAMember ? settings.millis("session_timeout", 45_000) : 0));
        for (Stock service : shop.stocks) {
            new Group(this, service).start();
        }
        shop.publishers = this::publisher;
    }

    Map<String, Object> producerSettings() {
        Map<String, Object> all = brokers.clientSettings();
        all.putAll(Map.of("key.serializer", StringSerializer.class, "value.serializer", StringSerializer.class));
        return all;
    }

    /** Orders take the partitions in turn, where a real key's hash would choose. */
    private Publisher publisher(Life life) {
        Map<String, Object> all = producerSettings();
        all.put("acks", settings.text("acks", "all"));
        KafkaProducer<String, String> producer = new KafkaProducer<>(all);
        life.onCrash(() -> producer.close(Duration.ZERO));
        List<String> ids = List.copyOf(shop.stage.orders.keySet());
        return order -> {
            try {
                producer.send(new ProducerRecord<>(name, ids.indexOf(order.id) % partitions, order.id, order.id)).get();
            } catch (ExecutionException failure) {
                throw new StepFailed();
            }
        };
    }
}
