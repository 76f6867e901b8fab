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
    private static final int MANY = 20;

    public final String id;
    public final Table entry;
    public final long at;
    public final long takes;
    public final long timeout;
    public final List<Long> deliveries = new CopyOnWriteArrayList<>();
    public final List<Long> firings = new CopyOnWriteArrayList<>();
    public volatile Long parked;
    public volatile Long cancelled;
    public volatile Long answered;
    private Long deducted;

    private Order(Table scenario, Table entry, String id, int place) {
        this.entry = entry;
        this.id = id;
        at = entry.millis("at", 0) + place * entry.millis("every", 1_000);
        takes = entry.millis("takes", 50);
        timeout = entry.millis("timeout", scenario.table("timeouts").millis("after", 900_000));
    }

    public static Map<String, Order> all(Table scenario) {
        Map<String, Order> orders = new LinkedHashMap<>();
        char letter = 'A';
        for (Table entry : scenario.tables("order")) {
            String name = entry.text("id", String.valueOf(letter++));
            for (int place = 0; place < entry.number("count", 1); place++) {
                String id = entry.has("count") ? name + (place + 1) : name;
                orders.put(id, new Order(scenario, entry, id, place));
            }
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

    /** The first of `stocks` is the stock service. Of an entry with very many orders, only the last is given in full. */
    public synchronized Map<String, Object> observed(OrderBook book, List<Stock> stocks) throws SQLException {
        int count = entry.number("count", 1);
        if (count > MANY && !id.endsWith("" + count)) {
            return Job.object("deductions", stocks.get(0).deductions(this));
        }
        Map<String, Object> observed = Job.object(
                "id", id, "status", book.status(book.database, new Life(), this), "deliveries_ms", deliveries, "parked_ms", parked,
                "deductions", stocks.get(0).deductions(this), "deducted_ms", deducted, "fired_ms", firings, "cancelled_ms", cancelled);
        if (answered != null) {
            observed.put("answered_ms", answered);
        }
        if (stocks.size() > 1) {
            Map<String, Object> effects = Job.object();
            for (Stock other : stocks.subList(1, stocks.size())) {
                effects.put(other.name, other.deductions(this));
            }
            observed.put("effects", effects);
        }
        return observed;
    }
}
