package halfwheel.stage;

import halfwheel.common.Table;
import halfwheel.stage.Database.Transaction;
import java.sql.SQLException;

/** The stock database, and what the stock service does with a delivery under each `dedupe`. */
public final class Stock {
    private static final String TABLES = """
            CREATE TABLE stock (sold int);
            INSERT INTO stock VALUES (0);
            CREATE TABLE stock_log (order_id text, deducted int);
            CREATE TABLE consume_record (unique_key text PRIMARY KEY);
            CREATE TABLE unindexed (key text);
            """;

    public final Database database;
    private final Stage stage;
    private final Table settings;

    public Stock(Stage stage, Postgres cluster, int index) throws SQLException {
        this.stage = stage;
        settings = stage.scenario.table("stock");
        database = new Database(cluster, "stock_" + index, TABLES, stage.time);
    }

    /** Notes the delivery, and returns the key by which it is recognised. */
    public String receive(Order order, String messageId) {
        order.deliveries.add(stage.time.mark());
        return settings.is("dedupe_by", "message-id") ? messageId : order.id;
    }

    /** The database's part of the work. Whatever Redis does comes before or after. */
    public void consume(Life life, Order order, String key) throws Exception {
        String dedupe = settings.text("dedupe", "none");
        try (Transaction transaction = database.begin(life)) {
            boolean isNew = true;
            if (dedupe.contains("unique-key")) {
                isNew = stage.ask(life, dedupe.startsWith("redis") ? "insert-key" : "dedupe", order.id, () -> record(transaction, key));
            } else if (dedupe.equals("look-then-write")) {
                isNew = stage.ask(life, "dedupe", order.id, () -> transaction.query("SELECT key FROM unindexed WHERE key = ?", key).isEmpty());
            }
            if (isNew) {
                work();
                if (dedupe.equals("look-then-write")) {
                    transaction.update("INSERT INTO unindexed VALUES (?)", key);
                }
                stage.step(life, "deduct", order.id, () -> {
                    deduct(transaction, order);
                    transaction.commit();
                    order.noteDeduction(stage.time.mark());
                });
            }
        }
    }

    public void work() throws InterruptedException {
        stage.time.sleep(settings.millis("takes", 50));
    }

    /** Locks the one product's row until the transaction ends. */
    public void deduct(Transaction transaction, Order order) throws SQLException {
        transaction.update("UPDATE stock SET sold = sold + 1");
        transaction.update("INSERT INTO stock_log VALUES (?, 1)", order.id);
    }

    public int deductions(Order order) throws SQLException {
        String sum = "SELECT coalesce(sum(deducted), 0) FROM stock_log WHERE order_id = ?";
        return Integer.parseInt(database.query(new Life(), sum, order.id).get(0));
    }

    private static boolean record(Transaction transaction, String key) throws SQLException {
        return transaction.update("INSERT INTO consume_record VALUES (?) ON CONFLICT DO NOTHING", key) == 1;
    }
}
