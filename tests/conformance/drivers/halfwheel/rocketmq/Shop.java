package halfwheel.rocketmq;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Wait;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Postgres;
import halfwheel.stage.Stage;
import halfwheel.stage.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;

/** One scenario on its own broker. */
final class Shop {
    static final int QUEUES = 4;
    static final String WARM_UP = "warm-up";
    /** How long before its official restart a killed broker begins to load, so that it is ready by then. */
    private static final long HEAD_START = 15_000;

    private final Names names;
    private final Table scenario;
    private final Stage stage;
    private final Checks checks;
    private final AtomicInteger warmUps = new AtomicInteger();
    private OrderBook book;
    private Stock stock;
    private List<Stage.Instance<OrderService>> orderServices;
    private volatile Broker broker;

    Shop(int index, Table scenario, long allowedLateness) {
        this.scenario = scenario;
        names = new Names(index);
        stage = new Stage(scenario, allowedLateness);
        checks = new Checks(stage.orders);
    }

    Object play(Postgres postgres, CountDownLatch settingUp) throws Exception {
        stage.setUpAndBegin(names.index(), settingUp, () -> setUp(postgres));
        broker.beginAt(stage.time.wallClock(0));
        stage.schedulePlacing(orderServices, OrderService::place);
        book.schedulePayments();
        try {
            stage.time.awaitQuiet(longestSilence());
        } finally {
            stage.close();
        }
        List<Object> observed = new ArrayList<>();
        for (Order order : stage.orders.values()) {
            Map<String, Object> entry = order.observed(book, stock);
            entry.putAll(Job.object("checks_ms", checks.of(order.id), "discarded_ms", checks.discardOf(order.id)));
            observed.add(entry);
        }
        return Job.object("orders", observed);
    }

    private void setUp(Postgres postgres) throws Exception {
        book = new OrderBook(stage, postgres, names.index());
        stock = new Stock(stage, postgres, names.index());
        broker = stage.faults.names("broker") ? new ChildBroker(names, scenario, this::observe) : new LocalBroker(names, scenario, this::observe);
        broker.start();
        stage.add("broker", this::crashBroker);
        int instances = scenario.table("orders").number("instances", 1);
        orderServices = stage.start("orders", instances, life -> new OrderService(stage, names, book, life));
        Stage.firstUp(orderServices).orElseThrow().warmUp();
        stage.start("stock", 1, this::startConsumer);
        Wait.until("a message through each queue", () -> warmUps.get() >= QUEUES);
    }

    private DefaultMQPushConsumer startConsumer(Life life) throws Exception {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(names.consumers());
        consumer.setNamesrvAddr(Main.NAME_SERVER);
        consumer.setInstanceName(names.consumers());
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setMaxReconsumeTimes(scenario.table("stock").number("max_retries", consumer.getMaxReconsumeTimes()));
        consumer.subscribe(names.topic(), "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) ->
                consume(life, messages.get(0)) ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS : ConsumeConcurrentlyStatus.RECONSUME_LATER);
        consumer.start();
        life.onCrash(consumer::shutdown);
        return consumer;
    }

    private void observe(String event) {
        checks.accept(event, stage.time);
    }

    private void crashBroker(Optional<Long> restart) throws Exception {
        broker.stop();
        if (restart.isEmpty()) {
            return;
        }
        long back = restart.get();
        broker = new ChildBroker(names, scenario, this::observe);
        stage.time.sleepUntil(back - HEAD_START);
        broker.start();
        broker.beginAt(stage.time.wallClock(back));
        stage.time.requirePunctual("the broker's restart", stage.time.now() - back);
        stage.time.sleepUntil(back);
    }

    /** The stock service, or with a delay the service that cancels. False asks the broker for a retry. */
    private boolean consume(Life life, MessageExt message) {
        if (message.getKeys().equals(WARM_UP)) {
            warmUps.incrementAndGet();
            return true;
        }
        Order order = stage.orders.get(message.getKeys());
        // A consumer's pull is always waiting, except at a broker that has just come back.
        if (!stage.faults.names("broker")) {
            stage.time.requireQuick("a pull", message.getStoreTimestamp());
        }
        try {
            return Stage.succeeds(scenario.has("delay")
                    ? () -> book.cancel(life, order)
                    : () -> stock.consume(life, order, stock.receive(order, message.getMsgId())));
        } catch (Exception failure) {
            stage.time.makeVoid(failure);
            return false;
        }
    }

    /** The longest that the scenario can stay silent and still have something to come, with time to spare. */
    private long longestSilence() {
        if (scenario.has("delay")) {
            return stage.orders.values().stream().mapToLong(order -> order.timeout).max().orElseThrow() + 12_000;
        }
        var config = LocalBroker.brokerConfig(scenario);
        long interval = config.getTransactionCheckInterval();
        long tooYoung = Math.max(config.getTransactionTimeOut(), scenario.table("rocketmq").millis("immunity", 0));
        return interval + tooYoung + 4_000;
    }
}
