package halfwheel.kafkashop;

import com.google.gson.Gson;
import halfwheel.common.Wait;
import halfwheel.shop.Shop;
import halfwheel.stage.Life;
import halfwheel.stage.Server;
import halfwheel.stage.Stock;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConsumerRecordRecoverer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.util.backoff.FixedBackOff;

/** One service's consumers, in the client that its `offset_commit` stands for: Spring, the plain Java client or librdkafka. */
final class Group {
    /** Hands each record's key to the driver, and waits for a line in answer. */
    private static final String LIBRDKAFKA = """
            import json, sys, confluent_kafka
            consumer = confluent_kafka.Consumer(json.loads(sys.argv[1]))
            consumer.subscribe([sys.argv[2]])
            while True:
                record = consumer.poll(1)
                if record and not record.error():
                    print(record.key().decode(), flush=True)
                    input()
            """;

    private final OrderTopic topic;
    private final Shop shop;
    private final Stock service;
    private final String id;

    Group(OrderTopic topic, Stock service) {
        this.topic = topic;
        this.service = service;
        shop = topic.shop;
        id = service.name + "-" + shop.index;
    }

    void start() throws Exception {
        topic.brokers.createTopic(id + "-dlt", 1, Map.of());
        shop.stage.start(service.name, service.instances(), life -> {
            switch (service.settings.text("offset_commit", "after-batch")) {
                case "auto" -> startPlainClient(life);
                case "background" -> startLibrdkafka(life);
                default -> startSpring(life);
            }
            return life;
        });
        Wait.until("the group " + id, () -> {
            var group = topic.brokers.admin.describeConsumerGroups(List.of(id)).all().get().get(id);
            return group.groupState() == GroupState.STABLE && group.members().size() == service.instances();
        });
    }

    /** Partitions are assigned in the order of the members' names. */
    private Map<String, Object> settings(Life life) {
        Map<String, Object> all = topic.brokers.clientSettings();
        all.putAll(Map.of("group.id", id, "client.id", life.instance + "-" + id, "auto.offset.reset", "earliest"));
        if (service.settings.flag("static_member", false)) {
            all.put("group.instance.id", life.instance + "-" + id);
        }
        for (String name : List.of("session_timeout", "max_poll_interval")) {
            if (topic.settings.has(name)) {
                all.put(name.replace('_', '.') + ".ms", (int) topic.settings.millis(name, 0));
            }
        }
        if (topic.settings.has("max_poll_records")) {
            all.put("max.poll.records", topic.settings.number("max_poll_records", 0));
        }
        return all;
    }

    private void startSpring(Life life) {
        var factory = new DefaultKafkaConsumerFactory<>(settings(life), new StringDeserializer(), new StringDeserializer());
        factory.addPostProcessor(consumer -> Mortal.of(consumer, life));
        ContainerProperties properties = new ContainerProperties(topic.name);
        properties.setMessageListener((MessageListener<String, String>) record -> {
            if (!consume(life, record.key())) {
                throw new IllegalStateException("the listener failed");
            }
        });
        var container = new KafkaMessageListenerContainer<>(factory, properties);
        if (service.settings.has("max_retries") || topic.settings.has("retry_interval") || topic.settings.has("dead_letter_topic")) {
            var backOff = new FixedBackOff(topic.settings.millis("retry_interval", 0), service.settings.number("max_retries", 9));
            container.setCommonErrorHandler(new DefaultErrorHandler(topic.settings.flag("dead_letter_topic", false) ? recoverer() : null, backOff));
        }
        container.start();
    }

    private ConsumerRecordRecoverer recoverer() {
        var template = new KafkaTemplate<>(new DefaultKafkaProducerFactory<>(topic.producerSettings()));
        var publisher = new DeadLetterPublishingRecoverer(template, (record, failure) -> new TopicPartition(id + "-dlt", 0));
        return (record, failure) -> {
            publisher.accept(record, failure);
            service.noteParked(shop.stage.orders.get((String) record.key()), shop.stage.time.mark());
        };
    }

    private void startPlainClient(Life life) {
        var consumer = Mortal.of(new KafkaConsumer<>(settings(life), new StringDeserializer(), new StringDeserializer()), life);
        shop.stage.time.background(() -> {
            consumer.subscribe(List.of(topic.name));
            while (true) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> consume(life, record.key()));
            }
        });
    }

    private void startLibrdkafka(Life life) throws IOException {
        Process process = new ProcessBuilder(Server.program("librdkafka", "python"), "-c", LIBRDKAFKA, new Gson().toJson(settings(life)), topic.name)
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        life.onCrash(process.toHandle()::destroyForcibly);
        PrintStream answers = new PrintStream(process.getOutputStream(), true);
        shop.stage.time.background(() -> process.inputReader().lines().forEach(key -> {
            consume(life, key);
            answers.println();
        }));
    }

    private boolean consume(Life life, String key) {
        return shop.stage.listen(life, () -> shop.consume(service, life, shop.stage.orders.get(key), key));
    }
}
