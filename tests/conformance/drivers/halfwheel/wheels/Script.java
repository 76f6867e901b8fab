package halfwheel.wheels;

import halfwheel.common.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * The virtual clock, and the adds and cancels that happen as it moves. At one instant the timer goes first, then the
 * inputs in file order. The static methods are what instrumented classes call.
 */
public final class Script {
    /** Netty takes a start time of 0 to mean "not started". */
    private static final long NETTY_ORIGIN = 1_000_000;

    private static Script current;

    private record Input(long at, Runnable action) {}

    private final List<Input> inputs = new ArrayList<>();
    private final long origin;
    private Queue<Input> waiting;
    private BiConsumer<Object, Object> onPlaced;
    private Runnable onEnd = () -> {};
    private long end;
    long now;

    Script(Table scenario) {
        origin = scenario.table("wheel").is("type", "netty") ? NETTY_ORIGIN : 0;
        for (Table task : scenario.tables("task")) {
            end = Math.max(end, task.millis("at", 0) + Math.max(0, task.millis("delay", 0)));
        }
        end += scenario.tables("task").stream().mapToLong(task -> task.millis("runs_for", 0)).sum();
        end += 3 * tick(scenario);
        current = this;
    }

    static long tick(Table scenario) {
        return scenario.table("wheel").millis("tick", 1_000);
    }

    static int buckets(Table scenario) {
        return scenario.table("wheel").number("buckets", 20);
    }

    void plan(Table task, Runnable add, Runnable cancel) {
        inputs.add(new Input(task.millis("at", 0), add));
        if (task.has("cancel_at")) {
            inputs.add(new Input(task.millis("cancel_at", 0), cancel));
        }
    }

    void begin(BiConsumer<Object, Object> onPlaced, Runnable onEnd) {
        this.onPlaced = onPlaced;
        this.onEnd = onEnd;
        inputs.sort(Comparator.comparingLong(Input::at));
        waiting = new ArrayDeque<>(inputs);
    }

    boolean hasEnded() {
        return now > end;
    }

    /** Moves the clock on, through every input before the moment of waking. */
    public static void sleep(long millis) {
        Script script = current;
        long wake = script.now + millis;
        while (!script.waiting.isEmpty() && script.waiting.peek().at() < wake) {
            Input input = script.waiting.remove();
            script.now = input.at();
            input.action().run();
        }
        script.now = wake;
        if (script.hasEnded()) {
            script.onEnd.run();
        }
    }

    public static long nanoTime() {
        return current.origin + current.now * 1_000_000;
    }

    public static void placed(Object bucket, Object entry) {
        current.onPlaced.accept(bucket, entry);
    }
}
