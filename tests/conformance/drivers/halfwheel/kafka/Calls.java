package halfwheel.kafka;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Makes a scenario's calls one at a time, with markers settled between them.
 * A scenario is played in real time only if a timeout could strike in it; the rest just must end before any would.
 */
final class Calls {
    private static final long ALLOWED_LATENESS = 900;
    private static final long SAFELY_BEFORE_THE_DEFAULT_TIMEOUT = 50_000;
    /** A send's future fails just before the client changes state. */
    private static final long CLIENT_SETTLES = 150;

    private final Cluster cluster;
    private final String prefix;
    private final Table scenario;
    private final Map<String, KafkaProducer<String, String>> producers = new HashMap<>();
    private final Map<String, String> transactionalIds = new HashMap<>();

    Calls(Cluster cluster, String prefix, Table scenario) {
        this.cluster = cluster;
        this.prefix = prefix;
        this.scenario = scenario;
    }

    Object play() throws Exception {
        SortedSet<String> topics = named("send", "partition");
        topics.addAll(named("send-offsets", "partition"));
        cluster.createTopics(topics.stream().map(name -> prefix + name).toList());
        scenario.tables("producer").forEach(this::open);
        try {
            List<Object> calls = callInTurn();
            Logs logs = new Logs(cluster, prefix);
            return Job.object(
                    "calls", calls,
                    "partitions", logs.partitions(named("send", "partition")),
                    "offsets", logs.offsets(named("send-offsets", "group")));
        } finally {
            producers.values().forEach(producer -> producer.close(Duration.ZERO));
        }
    }

    private List<Object> callInTurn() throws Exception {
        boolean inRealTime = scenario.table("kafka").has("transaction_timeout")
                || scenario.millis("until", 0) > SAFELY_BEFORE_THE_DEFAULT_TIMEOUT;
        Timeline time = new Timeline(inRealTime ? ALLOWED_LATENESS : SAFELY_BEFORE_THE_DEFAULT_TIMEOUT);
        time.beginAt(System.currentTimeMillis());
        List<Object> results = new ArrayList<>();
        for (Table call : scenario.tables("call")) {
            long at = inRealTime ? call.millis("at", 0) : 0;
            time.sleepUntil(at);
            time.requirePunctual("the start of a call", time.now() - at);
            Map<String, Object> result = attempt(call);
            results.add(result);
            cluster.awaitMarkers(transactionalIds.get(call.text("producer")));
            // A call that fails may have blocked first, which is behaviour and not lateness.
            if (result.get("error") == null) {
                time.requirePunctual("the end of a call", time.now() - at);
            }
        }
        time.sleepUntil(inRealTime ? scenario.millis("until", 0) : 0);
        time.throwIfVoid();
        return results;
    }

    private void open(Table producer) {
        Map<String, Object> settings = new HashMap<>();
        if (producer.has("transactional_id")) {
            transactionalIds.put(producer.text("id"), prefix + producer.text("transactional_id"));
            settings.put("transactional.id", prefix + producer.text("transactional_id"));
        }
        if (scenario.table("kafka").has("transaction_timeout")) {
            settings.put("transaction.timeout.ms", (int) scenario.table("kafka").millis("transaction_timeout", 0));
        }
        producers.put(producer.text("id"), Cluster.producer(settings));
    }

    private Map<String, Object> attempt(Table call) throws InterruptedException {
        try {
            make(call);
            return Job.object("error", null);
        } catch (ExecutionException | KafkaException | IllegalStateException thrown) {
            Thread.sleep(CLIENT_SETTLES);
            Throwable error = thrown instanceof ExecutionException ? thrown.getCause() : thrown;
            Map<String, Object> result = Job.object("error", error.getClass().getSimpleName());
            if (error.getClass() == KafkaException.class && error.getCause() != null) {
                result.put("cause", error.getCause().getClass().getSimpleName());
            }
            return result;
        }
    }

    private void make(Table call) throws ExecutionException, InterruptedException {
        var producer = producers.get(call.text("producer"));
        String topic = prefix + call.text("partition");
        switch (call.text("do")) {
            case "init" -> producer.initTransactions();
            case "begin" -> producer.beginTransaction();
            case "send" -> producer.send(new ProducerRecord<>(topic, call.text("value"))).get();
            case "send-offsets" -> Cluster.sendOffset(producer, prefix + call.text("group"), topic, call.number("offset", 0));
            case "commit" -> producer.commitTransaction();
            case "abort" -> producer.abortTransaction();
            default -> throw new IllegalArgumentException(call.text("do"));
        }
    }

    private SortedSet<String> named(String verb, String key) {
        return scenario.tables("call").stream()
                .filter(call -> call.is("do", verb))
                .map(call -> call.text(key))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
