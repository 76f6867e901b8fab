package halfwheel.shop;

import halfwheel.stage.Database;
import halfwheel.stage.Database.Transaction;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** `publish = "2pc"` on two PostgreSQL databases. The prepared transactions and their locks are real; the coordinator is a map. */
final class TwoPhaseCommit {
    private static final long ASK_EVERY = 10_000;
    private static final String NO_SUCH_TRANSACTION = "42704";

    private final Shop shop;
    private final Stage stage;
    /** Whether to commit. It outlives a crash of the coordinator. */
    private final Map<Order, Boolean> log = new ConcurrentHashMap<>();
    private final List<Stage.Instance<Life>> coordinator;

    TwoPhaseCommit(Shop shop) throws Exception {
        this.shop = shop;
        stage = shop.stage;
        shop.mayBeSilentFor(ASK_EVERY);
        coordinator = stage.start("coordinator", 1, life -> {
            log.keySet().forEach(order -> stage.time.at(stage.time.now(), () -> finish(order)));
            return life;
        });
    }

    /** Whether it got as far as a decision to commit. */
    boolean place(Life life, Order order) throws Exception {
        Optional<Life> leader;
        try (Transaction orders = shop.book.database.begin(life); Transaction stock = shop.stock.database.begin(life)) {
            shop.book.insert(orders, order);
            stage.time.sleep(order.takes);
            shop.stock.receive(order, order.id);
            shop.stock.work();
            stage.step(life, "deduct", order.id, () -> shop.stock.deduct(stock, order));
            leader = Stage.firstUp(coordinator);
            if (leader.isEmpty()) {
                // Until it has voted, a participant may give up alone.
                stage.time.sleep(shop.scenario.table("xa").millis("timeout", 5_000));
                return false;
            }
            orders.update("PREPARE TRANSACTION " + xid(shop.book.database, order));
            stock.update("PREPARE TRANSACTION " + xid(shop.stock.database, order));
        }
        stage.time.background(() -> inquire(order));
        stage.step(leader.get(), "collect-votes", order.id, () -> {});
        stage.step(leader.get(), "log-decision", order.id, () -> log.put(order, true));
        finish(order);
        return true;
    }

    /** A coordinator that has no record of a transaction rolls it back. */
    private void inquire(Order order) throws Exception {
        do {
            stage.time.sleep(ASK_EVERY);
        } while (Stage.firstUp(coordinator).isEmpty() && !log.containsKey(order));
        if (log.putIfAbsent(order, false) == null) {
            finish(order);
        }
    }

    private void finish(Order order) throws SQLException {
        finish(shop.book.database, order);
        if (finish(shop.stock.database, order) && log.get(order)) {
            order.noteDeduction(stage.time.mark());
        }
    }

    /** False if it was finished before. */
    private boolean finish(Database database, Order order) throws SQLException {
        try {
            database.update(new Life(), (log.get(order) ? "COMMIT" : "ROLLBACK") + " PREPARED " + xid(database, order));
            return true;
        } catch (SQLException failure) {
            if (NO_SUCH_TRANSACTION.equals(failure.getSQLState())) {
                return false;
            }
            throw failure;
        }
    }

    /** The two databases may share a cluster, in which an id must be unique. */
    private String xid(Database database, Order order) {
        return "'" + shop.index + "-" + order.id + (database == shop.book.database ? "-orders'" : "-stock'");
    }
}
