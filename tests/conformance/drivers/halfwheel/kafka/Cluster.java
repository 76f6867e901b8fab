package halfwheel.kafka;

import halfwheel.common.Table;
import halfwheel.common.Wait;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** One node with both roles, in this JVM. A scenario's partition is a topic with one partition. */
final class Cluster {
    static final Path DATA = Path.of("data").toAbsolutePath();
    private static final String ADDRESS = "127.0.0.1:9092";

    final Admin admin;

    Cluster(Table settings) throws Exception {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "controller.quorum.voters", "1@127.0.0.1:9093",
                "listeners", "PLAINTEXT://" + ADDRESS + ",CONTROLLER://127.0.0.1:9093",
                "controller.listener.names", "CONTROLLER",
                "log.dirs", DATA.toString(),
                "log.cleaner.dedupe.buffer.size", "2097152"));
        for (String name : List.of(
                "offsets.topic.replication.factor", "offsets.topic.num.partitions", "transaction.state.log.min.isr",
                "transaction.state.log.replication.factor", "transaction.state.log.num.partitions")) {
            properties.put(name, "1");
        }
        if (settings.has("abort_scan")) {
            properties.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "" + settings.millis("abort_scan", 0));
        }
        try (Writer file = Files.newBufferedWriter(Path.of("server.properties"))) {
            properties.store(file, null);
        }
        String feature = "transaction.version=" + (settings.is("protocol", "classic") ? 1 : 2);
        String[] format = {"format", "-c", "server.properties", "--cluster-id=" + Uuid.randomUuid(), "--feature", feature};
        StorageTool.execute(format, System.out);
        new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM).startup();
        admin = Admin.create(clientSettings());
        createInternalTopics();
    }

    static Map<String, Object> clientSettings() {
        return new HashMap<>(Map.of("bootstrap.servers", ADDRESS, "enable.metrics.push", false));
    }

    static KafkaProducer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> all = clientSettings();
        all.putAll(settings);
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    @SuppressWarnings("removal")
    static void sendOffset(KafkaProducer<?, ?> producer, String group, String topic, long offset) {
        producer.sendOffsetsToTransaction(
                Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(offset)), new ConsumerGroupMetadata(group));
    }

    void createTopics(Collection<String> names) throws Exception {
        admin.createTopics(names.stream().map(name -> new NewTopic(name, 1, (short) 1)).toList()).all().get();
        var ends = names.stream().collect(Collectors.toMap(name -> new TopicPartition(name, 0), name -> OffsetSpec.latest()));
        Wait.until("the topics' leader", () -> admin.listOffsets(ends).all().get() != null);
    }

    /** A commit returns before its markers are written. */
    void awaitMarkers(String transactionalId) throws InterruptedException {
        Wait.until("the markers", () -> admin.listTransactions().all().get().stream().noneMatch(listing ->
                listing.transactionalId().equals(transactionalId) && listing.state().toString().startsWith("Prepare")));
    }

    private void createInternalTopics() throws Exception {
        createTopics(List.of("warm-up"));
        try (var producer = producer(Map.of("transactional.id", "warm-up"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("warm-up", "")).get();
            sendOffset(producer, "warm-up", "warm-up", 1);
            producer.commitTransaction();
        }
    }
}
