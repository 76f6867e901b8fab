package halfwheel.stage;

import halfwheel.common.Table;
import halfwheel.stage.Database.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The database of the stock service or of another consumer, and what that service does with a delivery under each `dedupe`. */
public final class Stock {
    private static final String TABLES = """
            CREATE TABLE stock (id int PRIMARY KEY, sold int);
            CREATE TABLE stock_log (order_id varchar(64), deducted int);
            CREATE TABLE consume_record (unique_key varchar(64) PRIMARY KEY);
            CREATE TABLE unindexed (message_key varchar(64));
            INSERT INTO stock VALUES (0, 0)""";

    public final String name;
    public final Table settings;
    public final Database database;
    private final Stage stage;

    private Stock(Stage stage, SqlServer server, Table settings) throws SQLException {
        this.stage = stage;
        this.settings = settings;
        name = nameOf(settings);
        database = new Database(server, name + "_" + stage.index, TABLES, stage.time);
    }

    /** The stock service, and then each `[[consumer]]`. */
    public static List<Stock> all(Stage stage, Databases servers) throws SQLException {
        List<Stock> all = new ArrayList<>();
        for (Table settings : services(stage.scenario)) {
            all.add(new Stock(stage, servers.stock(), settings));
        }
        return all;
    }

    public static List<String> names(Table scenario) {
        return services(scenario).stream().map(Stock::nameOf).toList();
    }

    private static List<Table> services(Table scenario) {
        return Stream.concat(Stream.of(scenario.table("stock")), scenario.tables("consumer").stream()).toList();
    }

    private static String nameOf(Table settings) {
        return settings.text("id", "stock");
    }

    public int instances() {
        return settings.number("instances", 1);
    }

    /** Notes the delivery, and returns the key by which it is recognised. */
    public String receive(Order order, String messageId) {
        long now = stage.time.mark();
        if (isStock()) {
            order.deliveries.add(now);
        }
        return settings.is("dedupe_by", "message-id") ? messageId : order.id;
    }

    public void noteParked(Order order, long at) {
        if (isStock()) {
            order.parked = at;
        }
    }

    /** The database's part of the work. Whatever Redis does comes before or after. */
    public void consume(Life life, Order order, String key) throws Exception {
        String dedupe = settings.text("dedupe", "none");
        try (Transaction transaction = database.begin(life)) {
            Callable<Boolean> record = () -> transaction.insertUnlessPresent("consume_record VALUES (?)", key);
            boolean isNew = switch (dedupe) {
                case "unique-key", "unique-key-then-redis" -> stage.ask(life, "dedupe", order.id, record);
                case "redis-then-unique-key" -> stage.ask(life, "insert-key", order.id, record);
                case "look-then-write" -> stage.ask(life, "dedupe", order.id,
                        () -> transaction.query("SELECT 1 FROM unindexed WHERE message_key = ?", key).isEmpty());
                case "lock-then-write" -> stage.ask(life, "dedupe", order.id,
                        () -> transaction.query("SELECT 1 FROM consume_record WHERE unique_key = ? FOR UPDATE", key).isEmpty());
                default -> true;
            };
            if (!isNew) {
                return;
            }
            work();
            if (dedupe.equals("look-then-write")) {
                transaction.update("INSERT INTO unindexed VALUES (?)", key);
            } else if (dedupe.equals("lock-then-write") && !stage.ask(life, "insert-key", order.id, record)) {
                return;
            }
            stage.step(life, "deduct", order.id, () -> {
                deduct(transaction, order);
                transaction.commit();
                noteDeduction(order);
            });
        }
    }

    public void work() throws Exception {
        stage.time.during(() -> stage.time.sleep(settings.millis("takes", 50)));
    }

    /** Locks the one product's row until the transaction ends. */
    public void deduct(Transaction transaction, Order order) throws SQLException {
        transaction.update("UPDATE stock SET sold = sold + 1 WHERE id = 0");
        transaction.update("INSERT INTO stock_log VALUES (?, 1)", order.id);
    }

    public int deductions(Order order) throws SQLException {
        String sum = "SELECT coalesce(sum(deducted), 0) FROM stock_log WHERE order_id = ?";
        return Integer.parseInt(database.query(new Life(), sum, order.id).get(0));
    }

    private void noteDeduction(Order order) {
        long now = stage.time.mark();
        if (isStock()) {
            order.noteDeduction(now);
        }
    }

    private boolean isStock() {
        return !settings.has("id");
    }
}
