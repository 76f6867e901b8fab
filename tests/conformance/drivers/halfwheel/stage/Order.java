package halfwheel.stage;

import halfwheel.common.Job;
import halfwheel.common.Table;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One `[[order]]`, and what was seen to happen to it. */
public final class Order {
    public final String id;
    public final Table entry;
    public final long at;
    public final long takes;
    public final long timeout;
    public final List<Long> deliveries = new CopyOnWriteArrayList<>();
    public final List<Long> firings = new CopyOnWriteArrayList<>();
    public volatile Long parked;
    public volatile Long cancelled;
    private Long deducted;

    private Order(Table scenario, Table entry, int index) {
        this.entry = entry;
        id = entry.text("id", String.valueOf((char) ('A' + index)));
        at = entry.millis("at", 0);
        takes = entry.millis("takes", 50);
        timeout = entry.millis("timeout", scenario.table("timeouts").millis("after", 900_000));
    }

    public static Map<String, Order> all(Table scenario) {
        Map<String, Order> orders = new LinkedHashMap<>();
        for (Table entry : scenario.tables("order")) {
            Order order = new Order(scenario, entry, orders.size());
            orders.put(order.id, order);
        }
        return orders;
    }

    public long due() {
        return at + timeout;
    }

    public boolean commits() {
        return entry.text("local", "commit").startsWith("commit");
    }

    public boolean throwsAtTheEnd() {
        return entry.text("local", "commit").endsWith("throw");
    }

    public synchronized void noteDeduction(long at) {
        if (deducted == null) {
            deducted = at;
        }
    }

    public synchronized Map<String, Object> observed(OrderBook book, Stock stock) throws SQLException {
        return Job.object(
                "id", id, "status", book.status(new Life(), this), "deliveries_ms", deliveries, "parked_ms", parked,
                "deductions", stock.deductions(this), "deducted_ms", deducted, "fired_ms", firings, "cancelled_ms", cancelled);
    }
}
