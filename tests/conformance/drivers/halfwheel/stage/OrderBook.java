package halfwheel.stage;

import halfwheel.common.Wait;
import halfwheel.stage.Database.Transaction;
import java.sql.SQLException;

/** The order database, and what the shop does to an order's row. */
public final class OrderBook {
    private static final String TABLES = """
            CREATE TABLE orders (id varchar(64) PRIMARY KEY, status varchar(16), due bigint);
            CREATE TABLE transaction_log (id varchar(64) PRIMARY KEY, state varchar(16));
            CREATE TABLE outbox (
                id serial PRIMARY KEY, order_id varchar(64), status varchar(16) DEFAULT 'PENDING', next_retry bigint DEFAULT 0);
            CREATE TABLE outbox_cursor (last_id bigint);
            INSERT INTO outbox_cursor VALUES (0)""";

    /** What a design adds to the local transaction. False rolls it back. */
    public interface Extra {
        boolean run(Transaction transaction) throws Exception;
    }

    public final Database database;
    /** Where check-backs and pollers send their plain reads: the replica, if there is one. */
    public final Database reads;
    private final Stage stage;

    public OrderBook(Stage stage, Databases servers) throws Exception {
        this.stage = stage;
        database = new Database(servers.orders(), "orders_" + stage.index, TABLES, stage.time);
        reads = servers.replica() == null ? database : new Database(servers.replica(), database.schema, stage.time);
        Wait.until("the tables", () -> reads.query(new Life(), "SELECT last_id FROM outbox_cursor").size() == 1);
    }

    public void insert(Transaction transaction, Order order) throws SQLException {
        transaction.update("INSERT INTO orders VALUES (?, 'unpaid', ?)", order.id, order.due());
    }

    /** The local transaction. It returns whether it committed, or throws if the order's `local` or a fault says so. */
    public boolean place(Life life, Order order, Extra extra) throws Exception {
        try (Transaction transaction = database.begin(life)) {
            stage.step(life, "insert-order", order.id, () -> insert(transaction, order));
            if (!extra.run(transaction)) {
                return false;
            }
            stage.time.sleep(order.takes);
            if (order.commits()) {
                stage.step(life, "local-commit", order.id, transaction::commit);
            }
        }
        if (order.throwsAtTheEnd()) {
            throw new StepFailed();
        }
        return order.commits();
    }

    public String status(Database from, Life life, Order order) throws SQLException {
        return from.query(life, "SELECT status FROM orders WHERE id = ?", order.id).stream().findFirst().orElse("absent");
    }

    /** A transaction with nothing else in it. */
    public boolean place(Life life, Order order) throws Exception {
        return place(life, order, transaction -> true);
    }

    public void schedulePayments() {
        for (Order order : stage.orders.values()) {
            if (order.entry.has("pay_at")) {
                stage.time.at(order.entry.millis("pay_at", 0), () -> Stage.succeeds(() -> pay(order)));
            }
        }
    }

    private void pay(Order order) throws Exception {
        Life customer = new Life();
        stage.step(customer, "pay", order.id, () -> leaveUnpaid(customer, order, "paid"));
    }

    public void cancel(Life life, Order order) throws Exception {
        order.firings.add(stage.time.mark());
        String guard = stage.scenario.table("timeouts").text("guard", "conditional-update");
        if (guard.equals("look-then-write") && !status(database, life, order).equals("unpaid")) {
            return;
        }
        stage.step(life, "cancel-order", order.id, () -> {
            int changed = guard.equals("conditional-update")
                    ? leaveUnpaid(life, order, "cancelled")
                    : database.update(life, "UPDATE orders SET status = 'cancelled' WHERE id = ?", order.id);
            if (changed > 0 && order.cancelled == null) {
                order.cancelled = stage.time.mark();
            }
        });
    }

    private int leaveUnpaid(Life life, Order order, String status) throws SQLException {
        return database.update(life, "UPDATE orders SET status = ? WHERE id = ? AND status = 'unpaid'", status, order.id);
    }
}
