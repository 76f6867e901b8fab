package halfwheel.kafkashop;

import halfwheel.common.Wait;
import halfwheel.stage.Server;
import halfwheel.stage.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A KRaft controller in this JVM, and each broker in its own. The first broker leads every partition until it fails. */
final class Brokers {
    /** About how long a broker takes from the start of its JVM to its first request. */
    private static final long STARTS_IN = 5_000;
    private static final int FIRST_PORT = 9_100;

    final Admin admin;
    private final List<Integer> ids;
    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final String clusterId = Uuid.randomUuid().toString();

    Brokers(int count) throws Exception {
        ids = IntStream.rangeClosed(1, count).boxed().toList();
        new KafkaRaftServer(KafkaConfig.fromProps(format(0, "controller", "CONTROLLER")), Time.SYSTEM).startup();
        for (int id : ids) {
            format(id, "broker", "PLAINTEXT");
            launch(id);
        }
        admin = Admin.create(clientSettings());
        Wait.until("the brokers", () -> admin.describeCluster().nodes().get().size() == count);
        createTopic("__consumer_offsets", 1, Map.of("cleanup.policy", "compact"));
    }

    Map<String, Object> clientSettings() {
        String addresses = ids.stream().map(id -> "127.0.0.1:" + (FIRST_PORT + id)).collect(Collectors.joining(","));
        return new HashMap<>(Map.of("bootstrap.servers", addresses));
    }

    void createTopic(String name, int partitions, Map<String, String> settings) throws Exception {
        Map<Integer, List<Integer>> replicas = IntStream.range(0, partitions).boxed().collect(Collectors.toMap(index -> index, index -> ids));
        admin.createTopics(List.of(new NewTopic(name, replicas).configs(settings))).all().get();
        Wait.until("the leader of " + name, () -> admin.listOffsets(Map.of(new TopicPartition(name, 0), OffsetSpec.latest())).all().get() != null);
    }

    void addTo(Stage stage) {
        for (int id : ids) {
            stage.addShared(id == 1 ? "broker" : "broker-" + id, (kind, back) -> {
                if (kind.equals("pause")) {
                    Server.signal(processes.get(id), "STOP");
                    stage.time.at(back.orElseThrow(), () -> Server.signal(processes.get(id), "CONT"));
                } else {
                    processes.get(id).destroyForcibly().waitFor();
                    back.ifPresent(at -> stage.time.at(at - STARTS_IN, () -> launch(id)));
                }
            });
        }
    }

    private void launch(int id) throws IOException {
        processes.put(id, Server.java("kafka.Kafka", id + ".properties").inheritIO().start());
    }

    private Properties format(int id, String role, String listener) throws Exception {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "process.roles", role,
                "node.id", "" + id,
                "controller.quorum.voters", "0@127.0.0.1:" + FIRST_PORT,
                "listeners", listener + "://127.0.0.1:" + (FIRST_PORT + id),
                "controller.listener.names", "CONTROLLER",
                "log.dirs", Path.of("node-" + id).toAbsolutePath().toString(),
                "offsets.topic.num.partitions", "1",
                "log.cleaner.dedupe.buffer.size", "2097152"));
        try (var file = Files.newBufferedWriter(Path.of(id + ".properties"))) {
            properties.store(file, null);
        }
        StorageTool.execute(new String[] {"format", "-c", id + ".properties", "--cluster-id=" + clusterId}, System.out);
        return properties;
    }
}
