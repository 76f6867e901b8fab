package halfwheel.rocketmq;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Wait;
import halfwheel.stage.Databases;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Stage;
import halfwheel.stage.Start;
import halfwheel.stage.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** One scenario on its own broker. */
final class Shop {
    private static final String WARM_UP = "warm-up";
    /** A connection that has gone silent is dropped by the first 10 s scan after 120 s, and a route is read every 30 s. */
    private static final long SILENCE_IS_NOTICED = 170_000;
    /** The broker's lock on a queue lasts 60 s, and a consumer may take 20 s to ask for it again. */
    private static final long LOCK_IS_TAKEN_OVER = 85_000;

    private final Names names;
    private final Table scenario;
    private final Stage stage;
    private final Checks checks;
    private final List<DefaultMQPushConsumer> consumers = new CopyOnWriteArrayList<>();
    private Cluster cluster;
    private OrderBook book;
    private List<Stock> stocks;
    private List<Stage.Instance<OrderService>> orderServices;

    Shop(int index, Table scenario, long allowedLateness) {
        this.scenario = scenario;
        names = new Names(index);
        stage = new Stage(index, scenario, allowedLateness);
        checks = new Checks(stage.orders);
    }

    static int queues(Table scenario) {
        return scenario.table("stock").number("queues", 4);
    }

    Object play(Databases databases, Start start) throws Exception {
        stage.setUpAndBegin(start, () -> setUp(databases));
        cluster.begin();
        stage.schedulePlacing(orderServices, OrderService::place);
        for (Order order : stage.orders.values()) {
            if (order.entry.has("resend_at")) {
                stage.time.at(order.entry.millis("resend_at", 0), () -> Stage.firstUp(orderServices).orElseThrow().send(order));
            }
        }
        book.schedulePayments();
        try {
            stage.time.awaitQuiet(longestSilence());
        } finally {
            stage.close();
            cluster.stop();
        }
        List<Object> observed = new ArrayList<>();
        for (Order order : stage.orders.values()) {
            Map<String, Object> entry = order.observed(book, stocks);
            if (!scenario.has("publish")) {
                entry.putAll(Job.object("checks_ms", checks.of(order.id), "discarded_ms", checks.discardOf(order.id)));
            }
            observed.add(entry);
        }
        return Job.object("orders", observed);
    }

    private void setUp(Databases databases) throws Exception {
        book = new OrderBook(stage, databases);
        stocks = Stock.all(stage, databases);
        cluster = new Cluster(stage, names, event -> checks.accept(event, stage.time));
        warmUp();
        int instances = scenario.table("orders").number("instances", 1);
        orderServices = stage.start("orders", instances, life -> new OrderService(stage, names, book, life));
        for (Stock service : stocks) {
            stage.start(service.name, service.instances(), life -> startConsumer(service, life));
        }
        Wait.until("an owner for each queue", () -> consumers.stream().allMatch(this::ownsAQueue)
                && consumers.stream().mapToLong(this::queuesOwned).sum() == (long) stocks.size() * queues(scenario));
        // A producer's first heartbeat and a consumer's first pull come within this long of their start.
        Thread.sleep(3_000);
    }

    /** Creates the queues' files, from a producer of another group, so that the order service has yet to send anything. */
    private void warmUp() throws Exception {
        DefaultMQProducer producer = new DefaultMQProducer(WARM_UP);
        Clients.configure(producer, names, new Life());
        producer.start();
        Wait.until("the topic's route", () -> !producer.fetchPublishMessageQueues(names.topic()).isEmpty());
        for (var queue : producer.fetchPublishMessageQueues(names.topic())) {
            Message message = new Message(names.topic(), "", WARM_UP, WARM_UP.getBytes());
            Wait.until("a first send", () -> producer.send(message, queue).getSendStatus() == SendStatus.SEND_OK);
        }
        producer.shutdown();
    }

    private boolean ownsAQueue(DefaultMQPushConsumer consumer) {
        return queuesOwned(consumer) > 0;
    }

    @SuppressWarnings("deprecation")
    private long queuesOwned(DefaultMQPushConsumer consumer) {
        var queues = consumer.getDefaultMQPushConsumerImpl().getRebalanceImpl().getProcessQueueTable().keySet();
        return queues.stream().filter(queue -> queue.getTopic().equals(names.topic())).count();
    }

    private DefaultMQPushConsumer startConsumer(Stock service, Life life) throws Exception {
        Table settings = service.settings;
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(names.group(service.name));
        Clients.configure(consumer, names, life);
        consumer.setMaxReconsumeTimes(settings.number("max_retries", consumer.getMaxReconsumeTimes()));
        consumer.setConsumeTimeout(settings.millis("consume_timeout", consumer.getConsumeTimeout() * 60_000) / 60_000);
        consumer.subscribe(names.topic(), settings.has("instance_tags")
                ? settings.values("instance_tags").get(life.instance).getAsString()
                : settings.text("tags", "*"));
        if (settings.flag("ordered", false)) {
            consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> consume(service, life, messages.get(0))
                    ? ConsumeOrderlyStatus.SUCCESS : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT);
        } else {
            consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> consume(service, life, messages.get(0))
                    ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS : ConsumeConcurrentlyStatus.RECONSUME_LATER);
        }
        consumer.start();
        consumers.add(consumer);
        Clients.dieWith(life, consumer, consumer::shutdown);
        if (!stage.time.hasBegun()) {
            Wait.until("a queue for the consumer", () -> ownsAQueue(consumer));
        }
        return consumer;
    }

    /** A consumer service, or with a delay the service that cancels. False asks for a retry. */
    private boolean consume(Stock service, Life life, MessageExt message) {
        if (message.getKeys().equals(WARM_UP)) {
            return true;
        }
        Order order = stage.orders.get(message.getKeys());
        // For a first delivery a pull is waiting and a thread free, unless a node has failed or messages wait for each other.
        if (message.getReconsumeTimes() == 0 && stage.faults.timedOutages().isEmpty()
                && !stage.faults.names(service.name) && !service.settings.flag("ordered", false)) {
            stage.time.requireQuick("a pull", message.getStoreTimestamp());
        }
        return stage.listen(life, scenario.has("delay")
                ? () -> book.cancel(life, order)
                : () -> service.consume(life, order, service.receive(order, message.getMsgId())));
    }

    /** The longest that the scenario can stay silent and still have something to come, with time to spare. */
    private long longestSilence() {
        if (stage.faults.has("power-loss")) {
            return SILENCE_IS_NOTICED;
        }
        // 4.x holds what an orderly listener gave up for a delay level, which here is no longer than that.
        if (scenario.table("stock").flag("ordered", false) && (stage.faults.names("stock") || scenario.table("stock").has("max_retries"))) {
            return LOCK_IS_TAKEN_OVER;
        }
        if (scenario.has("delay")) {
            return stage.orders.values().stream().mapToLong(order -> order.timeout).max().orElseThrow() + 12_000;
        }
        var config = LocalBroker.brokerConfig(scenario);
        long interval = scenario.has("publish") ? 30_000 : config.getTransactionCheckInterval();
        long tooYoung = Math.max(config.getTransactionTimeOut(), scenario.table("rocketmq").millis("immunity", 0));
        return interval + tooYoung + 4_000;
    }
}
