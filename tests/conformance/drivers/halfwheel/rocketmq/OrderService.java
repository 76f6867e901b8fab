package halfwheel.rocketmq;

import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;
import halfwheel.stage.TwoWrites;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.exception.RemotingException;

/** One life of one instance of the order service, around a real TransactionMQProducer. */
final class OrderService implements TransactionListener {
    private static final String FENCE = "transaction_log VALUES (?, ?)";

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
        Clients.configure(producer, names, life);
        producer.setTransactionListener(this);
        if (Main.isVersion5() && settings.flag("set_topics", true)) {
            // By reflection, since 4.x has no such method and this file is compiled for both.
            producer.getClass().getMethod("setTopics", List.class).invoke(producer, List.of(names.topic()));
        }
        producer.start();
        Clients.dieWith(life, producer, producer::shutdown);
    }

    void send(Order order) throws Exception {
        try {
            if (stage.scenario.table("stock").has("queues")) {
                // Each thread of a producer takes the queues in turn from a random one, and here each order has a thread.
                int turn = List.copyOf(stage.orders.keySet()).indexOf(order.id) % Shop.queues(stage.scenario);
                producer.send(message(order), new MessageQueue(names.topic(), names.broker(), turn));
            } else {
                producer.send(message(order));
            }
        } catch (MQClientException | RemotingException failure) {
            throw new StepFailed();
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
        if (stage.scenario.has("publish")) {
            Stage.succeeds(() -> new TwoWrites(stage, book, life, this::send).place(order));
            return;
        }
        Message half = message(order);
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
            case "row-or-rollback" -> verdict(!book.status(book.reads, life, order).equals("absent"));
            case "fence-row" -> {
                if (book.database.update(life, book.database.server.insertUnlessPresent(FENCE), order.id, "ABORTED") == 1) {
                    yield verdict(false);
                }
                List<String> state = book.reads.query(life, "SELECT state FROM transaction_log WHERE id = ?", order.id);
                yield state.isEmpty() ? LocalTransactionState.UNKNOW : verdict(state.contains("COMMITTED"));
            }
            default -> book.status(book.reads, life, order).equals("absent") ? LocalTransactionState.UNKNOW : verdict(true);
        };
    }

    private LocalTransactionState transact(Order order) {
        boolean isFenced = settings.is("check", "fence-row");
        try {
            return verdict(book.place(life, order, transaction -> !isFenced || transaction.insertUnlessPresent(FENCE, order.id, "COMMITTED")));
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
        Message message = message(order);
        if (stage.scenario.is("delay", "timer-message")) {
            message.getProperties().put("TIMER_DELIVER_MS", "" + stage.time.wallClock(order.due()));
            return message;
        }
        List<Long> levels = Arrays.stream(LocalBroker.delayLevels(stage.scenario).split(" ")).map(Table::parseMillis).toList();
        int tooShort = (int) levels.stream().filter(level -> level < order.timeout).count();
        message.setDelayTimeLevel(stage.scenario.table("timeouts").number("level", tooShort + 1));
        return message;
    }

    private Message message(Order order) {
        return new Message(names.topic(), order.entry.text("tag", ""), order.id, order.id.getBytes());
    }
}
