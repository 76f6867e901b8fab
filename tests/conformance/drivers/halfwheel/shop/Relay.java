package halfwheel.shop;

import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.TwoWrites.Publisher;
import java.sql.SQLException;

/** One life of one relay of the outbox. */
final class Relay {
    private static final String PENDING = "status = 'PENDING' AND next_retry <= ?";
    private static final String BEYOND_THE_CURSOR = "id > (SELECT last_id FROM outbox_cursor) AND next_retry <= ?";

    private final Shop shop;
    private final Stage stage;
    private final Life life;
    private final Table settings;
    private final Publisher publisher;
    private final long lease;

    Relay(Shop shop, Life life) throws Exception {
        this.shop = shop;
        this.life = life;
        stage = shop.stage;
        settings = shop.scenario.table("outbox");
        publisher = shop.publishers.start(life);
        lease = settings.flag("claim", false) ? settings.millis("lease", 30_000) : 0;
        long period = settings.millis("every", 5_000);
        shop.mayBeSilentFor(lease + period);
        stage.every(life, period, this::scan);
    }

    private void scan() throws Exception {
        String select = "SELECT concat(id, ' ', order_id) FROM outbox WHERE "
                + (settings.is("select", "id-cursor") ? BEYOND_THE_CURSOR : PENDING) + " ORDER BY next_retry, id LIMIT ?";
        for (String row : shop.book.reads.query(life, select, stage.time.now(), settings.number("batch", 100))) {
            Stage.succeeds(() -> relay(Long.parseLong(row.split(" ")[0]), stage.orders.get(row.split(" ")[1])));
        }
    }

    private void relay(long id, Order order) throws Exception {
        if (lease > 0 && !stage.ask(life, "claim", order.id, () -> claim(id))) {
            return;
        }
        boolean marksFirst = settings.is("mark", "before-send");
        if (marksFirst) {
            mark(id, order);
        }
        stage.step(life, "relay-send", order.id, () -> publisher.send(order));
        if (!marksFirst) {
            mark(id, order);
        }
    }

    private boolean claim(long id) throws SQLException {
        long now = stage.time.now();
        return shop.book.database.update(life, "UPDATE outbox SET next_retry = ? WHERE id = ? AND " + PENDING, now + lease, id, now) == 1;
    }

    private void mark(long id, Order order) throws Exception {
        String mark = "UPDATE outbox SET status = 'SENT' WHERE id = ?; UPDATE outbox_cursor SET last_id = greatest(last_id, ?)";
        stage.step(life, "mark-sent", order.id, () -> shop.book.database.update(life, mark, id, id));
    }
}
