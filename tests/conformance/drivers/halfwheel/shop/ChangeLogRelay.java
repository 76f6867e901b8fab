package halfwheel.shop;

import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.TwoWrites.Publisher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One life of a relay that reads the outbox's inserts from a logical replication slot of PostgreSQL. */
final class ChangeLogRelay {
    private static final long READ_EVERY = 100;
    private static final Pattern ORDER_ID = Pattern.compile("order_id\\[[^]]*]:'([^']*)'");

    private final Shop shop;
    private final Life life;
    private final Publisher publisher;
    /** The commit of the last message sent. The slot keeps the last checkpoint. */
    private long position;
    private long saved;

    ChangeLogRelay(Shop shop, Life life) throws Exception {
        this.shop = shop;
        this.life = life;
        publisher = shop.publishers.start(life);
        shop.stage.every(life, READ_EVERY, this::read);
        shop.stage.every(life, shop.scenario.table("outbox").millis("checkpoint", 10_000), this::save);
    }

    static void createSlot(Shop shop) throws Exception {
        String create = "SELECT pg_create_logical_replication_slot(?, 'test_decoding')";
        shop.book.database.query(new Life(), create, shop.book.database.schema);
    }

    private synchronized void read() throws Exception {
        String peek = "SELECT concat(lsn - '0/0', ' ', data) FROM pg_logical_slot_peek_changes(?, NULL, NULL)";
        Order inserted = null;
        for (String change : shop.book.database.query(life, peek, shop.book.database.schema)) {
            String[] parts = change.split(" ", 2);
            Matcher id = ORDER_ID.matcher(parts[1]);
            if (parts[1].startsWith("table " + shop.book.database.schema + ".outbox: INSERT") && id.find()) {
                inserted = shop.stage.orders.get(id.group(1));
            } else if (parts[1].startsWith("COMMIT")) {
                Order order = inserted;
                inserted = null;
                if (order != null && Long.parseLong(parts[0]) > position) {
                    shop.stage.step(life, "relay-send", order.id, () -> publisher.send(order));
                    position = Long.parseLong(parts[0]);
                }
            }
        }
    }

    private synchronized void save() throws Exception {
        if (position > saved) {
            saved = position;
            String advance = "SELECT pg_replication_slot_advance(?, '0/0'::pg_lsn + ?::numeric)";
            shop.book.database.query(life, advance, shop.book.database.schema, saved);
        }
    }
}
