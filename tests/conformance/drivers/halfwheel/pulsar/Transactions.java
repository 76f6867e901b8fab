package halfwheel.pulsar;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Start;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.Consumer;
import org.apache.pulsar.client.api.Message;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.client.api.transaction.Transaction;

/** Makes a scenario's calls at their times, and then reads each topic as a consumer sees it. */
final class Transactions {
    private static final long ALLOWED_LATENESS = 500;

    private final String prefix;
    private final Table scenario;
    private final Timeline time = new Timeline(ALLOWED_LATENESS);
    private final Map<String, Producer<String>> producers = new TreeMap<>();
    private final Map<String, Consumer<String>> readers = new TreeMap<>();
    private final Map<String, Transaction> open = new HashMap<>();
    private PulsarClient client;

    Transactions(int index, Table scenario) {
        this.scenario = scenario;
        prefix = "case" + index + "-";
    }

    Object play(Start start) throws Exception {
        time.beginAt(start.after(this::setUp));
        List<Object> calls = new ArrayList<>();
        for (Table call : scenario.tables("call")) {
            time.sleepUntil(call.millis("at", 0));
            calls.add(Job.object("error", attempt(call)));
        }
        time.sleepUntil(scenario.millis("until", 0));
        List<Object> partitions = new ArrayList<>();
        for (var reader : readers.entrySet()) {
            List<String> values = new ArrayList<>();
            for (Message<String> message; (message = reader.getValue().receive(300, TimeUnit.MILLISECONDS)) != null; ) {
                values.add(message.getValue());
            }
            partitions.add(Job.object("name", reader.getKey(), "read_committed", values));
        }
        time.throwIfVoid();
        return Job.object("calls", calls, "partitions", partitions);
    }

    private void setUp() throws Exception {
        client = Main.client().enableTransaction(true).build();
        for (Table call : scenario.tables("call")) {
            String name = call.text("partition");
            if (name != null && !readers.containsKey(name)) {
                readers.put(name, client.newConsumer(Schema.STRING).topic(prefix + name).subscriptionName("reader").subscribe());
                producers.put(name, client.newProducer(Schema.STRING).topic(prefix + name).sendTimeout(0, TimeUnit.SECONDS).create());
            }
        }
    }

    /** The class of the exception, or null. */
    private String attempt(Table call) throws Exception {
        Transaction transaction = open.get(call.text("producer"));
        long timeout = scenario.table("kafka").millis("transaction_timeout", 60_000);
        try {
            switch (call.text("do")) {
                case "begin" -> open.put(call.text("producer"),
                        client.newTransaction().withTransactionTimeout(timeout, TimeUnit.MILLISECONDS).build().get());
                case "send" -> {
                    Producer<String> producer = producers.get(call.text("partition"));
                    (transaction == null ? producer.newMessage() : producer.newMessage(transaction)).value(call.text("value")).sendAsync().get();
                }
                case "commit" -> transaction.commit().get();
                case "abort" -> transaction.abort().get();
                default -> throw new IllegalArgumentException(call.text("do"));
            }
            return null;
        } catch (ExecutionException failure) {
            return failure.getCause().getClass().getSimpleName();
        }
    }
}
