package halfwheel.shop;

import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The timeout service, under each `delay`. */
public final class Timeouts {
    private static final long FEED_REPEATS = 1_000;

    /** One life of one instance. */
    public interface Mechanism {
        /** Has the step `arm-timer`. */
        void arm(Order order) throws Exception;
    }

    private final Stage stage;
    private final List<Stage.Instance<Mechanism>> instances;

    Timeouts(Shop shop) throws Exception {
        stage = shop.stage;
        stage.orders.values().forEach(order -> shop.mayBeSilentFor(order.timeout + pollEvery(shop)));
        Stage.Starter<Mechanism> starter = switch (shop.scenario.text("delay")) {
            case "redis-zset" -> life -> new SortedSet(shop, life);
            case "db-polling" -> life -> pollTable(shop, life);
            default -> Objects.requireNonNull(shop.timers, "no driver for this delay");
        };
        instances = stage.start("timeouts", shop.scenario.table("timeouts").number("instances", 1), starter);
    }

    static long pollEvery(Shop shop) {
        return shop.scenario.table("timeouts").millis("poll_every", 1_000);
    }

    static int batch(Shop shop) {
        return shop.scenario.table("timeouts").number("batch", 100);
    }

    /** Offers a committed order every second until an instance has armed it. */
    void feed(Order order) throws Exception {
        for (long at = stage.time.now(); ; at += FEED_REPEATS) {
            stage.time.sleepUntil(at);
            Optional<Mechanism> instance = Stage.firstUp(instances);
            if (instance.isPresent() && Stage.succeeds(() -> instance.get().arm(order))) {
                return;
            }
        }
    }

    private static Mechanism pollTable(Shop shop, Life life) {
        String overdue = "SELECT id FROM orders WHERE status = 'unpaid' AND due <= ? ORDER BY id LIMIT ?";
        shop.stage.every(life, pollEvery(shop), () -> {
            for (String id : shop.book.reads.query(life, overdue, shop.stage.time.now(), batch(shop))) {
                Stage.succeeds(() -> shop.book.cancel(life, shop.stage.orders.get(id)));
            }
        });
        return order -> {};
    }
}
