package halfwheel.rocketmq;

import halfwheel.common.Fields;
import halfwheel.common.Table;
import halfwheel.common.Wait;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;

/** One life of one instance of the order service, around a real TransactionMQProducer. */
final class OrderService implements TransactionListener {
    private static final AtomicInteger LIVES = new AtomicInteger();
    private static final String FENCE = "INSERT INTO transaction_log VALUES (?, ?) ON CONFLICT DO NOTHING";

    private final Stage stage;
    private final Names names;
    private final OrderBook book;
    private final Life life;
    private final Table settings;
    private final TransactionMQProducer producer;

    OrderService(Stage stage, Names names, OrderBook book, Life life) throws Exception {
        this.stage = stage;
        this.names = names;
        this.book = book;
        this.life = life;
        settings = stage.scenario.table("orders");
        producer = new TransactionMQProducer(names.producers());
        producer.setNamesrvAddr(Main.NAME_SERVER);
        producer.setInstanceName("orders-" + LIVES.incrementAndGet());
        producer.setTransactionListener(this);
        producer.start();
        MQClientInstance client = MQClientManager.getInstance().getOrCreateMQClientInstance(producer);
        Wait.until("the topic's route", () -> !producer.fetchPublishMessageQueues(names.topic()).isEmpty());
        client.updateTopicRouteInfoFromNameServer(names.topic());
        client.sendHeartbeatToAllBrokerWithLock();
        // With no broker's address left, the client can neither send an END nor unregister: its sockets just close.
        life.onCrash(() -> {
            Fields.<Map<?, ?>>get(client, "brokerAddrTable").clear();
            producer.shutdown();
        });
    }

    void warmUp() throws Exception {
        for (var queue : producer.fetchPublishMessageQueues(names.topic())) {
            Wait.until("a first send", () -> producer.send(message(Shop.WARM_UP), queue) != null);
        }
    }

    void place(Order order) throws Exception {
        if (stage.scenario.is("publish", "none")) {
            if (book.place(life, order)) {
                producer.send(delayed(order));
                stage.time.requirePunctual("a delayed message's send", stage.time.now() - order.at - order.takes);
            }
            return;
        }
        Message half = message(order.id);
        Table broker = stage.scenario.table("rocketmq");
        if (broker.has("immunity")) {
            half.getProperties().put(MessageConst.PROPERTY_CHECK_IMMUNITY_TIME_IN_SECONDS, "" + broker.millis("immunity", 0) / 1_000);
        }
        try {
            producer.sendMessageInTransaction(half, order);
        } catch (MQClientException unanswered) {
            stage.time.mark();
        }
    }

    @Override
    public LocalTransactionState executeLocalTransaction(Message half, Object argument) {
        Order order = (Order) argument;
        stage.time.requirePunctual("a half message", stage.time.now() - order.at);
        if (settings.is("answer", "before-commit")) {
            stage.time.at(stage.time.now(), () -> transact(order));
            return LocalTransactionState.COMMIT_MESSAGE;
        }
        return transact(order);
    }

    /** A check that fails throws, so that the real client decides what to answer. */
    @Override
    public LocalTransactionState checkLocalTransaction(MessageExt half) {
        try {
            return stage.ask(life, "check", half.getKeys(), () -> check(stage.orders.get(half.getKeys())));
        } catch (Exception failure) {
            voidUnlessScripted(failure);
            throw new IllegalStateException(failure);
        }
    }

    private LocalTransactionState check(Order order) throws SQLException {
        return switch (settings.text("check", "row-or-unknown")) {
            case "always-unknown" -> LocalTransactionState.UNKNOW;
            case "always-commit" -> verdict(true);
            case "always-rollback" -> verdict(false);
            case "row-or-rollback" -> verdict(!book.status(life, order).equals("absent"));
            case "fence-row" -> {
                book.database.update(life, FENCE, order.id, "ABORTED");
                yield verdict(book.database.query(life, "SELECT state FROM transaction_log WHERE id = ?", order.id).contains("COMMITTED"));
            }
            default -> book.status(life, order).equals("absent") ? LocalTransactionState.UNKNOW : verdict(true);
        };
    }

    private LocalTransactionState transact(Order order) {
        boolean isFenced = settings.is("check", "fence-row");
        try {
            return verdict(book.place(life, order, transaction -> !isFenced || transaction.update(FENCE, order.id, "COMMITTED") == 1));
        } catch (Exception failure) {
            voidUnlessScripted(failure);
            return settings.is("on_exception", "rollback") ? verdict(false) : LocalTransactionState.UNKNOW;
        }
    }

    private void voidUnlessScripted(Exception failure) {
        if (!(failure instanceof StepFailed)) {
            stage.time.makeVoid(failure);
        }
    }

    private static LocalTransactionState verdict(boolean commit) {
        return commit ? LocalTransactionState.COMMIT_MESSAGE : LocalTransactionState.ROLLBACK_MESSAGE;
    }

    private Message delayed(Order order) {
        Message message = message(order.id);
        if (stage.scenario.is("delay", "timer-message")) {
            message.getProperties().put("TIMER_DELIVER_MS", "" + stage.time.wallClock(order.due()));
            return message;
        }
        List<Long> levels = Arrays.stream(LocalBroker.delayLevels(stage.scenario).split(" ")).map(Table::parseMillis).toList();
        int tooShort = (int) levels.stream().filter(level -> level < order.timeout).count();
        message.setDelayTimeLevel(stage.scenario.table("timeouts").number("level", tooShort + 1));
        return message;
    }

    private Message message(String key) {
        return new Message(names.topic(), "", key, key.getBytes());
    }
}
