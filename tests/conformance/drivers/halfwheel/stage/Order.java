package halfwheel.stage;

import halfwheel.common.Job;
import halfwheel.common.Table;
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
    public volatile Long parked;
    public volatile Long cancelled;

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

    public Map<String, Object> observed(String status) {
        return Job.object(
                "id", id, "status", status, "deliveries_ms", deliveries, "parked_ms", parked, "cancelled_ms", cancelled);
    }
}
