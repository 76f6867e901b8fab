package halfwheel.stage;

import halfwheel.common.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The scenario's faults. Each counts the sends or steps that match it, and strikes those that `nth` names. */
public final class Faults {
    private final List<Table> faults;
    private final int[] seen;
    private final boolean[] hasStruck;
    private final List<String> consumers;

    public Faults(Table scenario) {
        faults = scenario.tables("fault");
        seen = new int[faults.size()];
        hasStruck = new boolean[faults.size()];
        consumers = Stock.names(scenario);
    }

    /** Counts one occurrence of a `message`, `step` or `after` against the faults of one kind. */
    public Optional<Table> strike(String kind, String key, String name, String order) {
        return strike(kind, key, name, order, "");
    }

    /** The consumer services have the same steps, and a fault that names one of them counts only its own. */
    public synchronized Optional<Table> strike(String kind, String key, String name, String order, String node) {
        Table struck = null;
        for (int index = 0; index < faults.size(); index++) {
            Table fault = faults.get(index);
            boolean matches = fault.is("kind", kind) && fault.is(key, name) && fault.text("order", order).equals(order);
            boolean isOfAnother = consumers.contains(node) && consumers.contains(fault.text("node", "")) && !fault.is("node", node);
            if (matches && !isOfAnother && isChosen(fault, ++seen[index])) {
                struck = fault;
                hasStruck[index] = true;
            }
        }
        return Optional.ofNullable(struck);
    }

    public boolean drops(String message, String order) {
        return strike("drop", "message", message, order).isPresent();
    }

    /** How much longer a message takes. */
    public long delay(String message, String order) {
        return by(strike("delay", "message", message, order));
    }

    /** How much longer a step takes. */
    public long slowness(String step, String order, String node) {
        return by(strike("slow", "step", step, order, node));
    }

    public List<Table> timedOutages() {
        return faults.stream().filter(fault -> fault.has("node") && !fault.has("after") && !fault.has("step")).toList();
    }

    public boolean has(String kind) {
        return faults.stream().anyMatch(fault -> fault.is("kind", kind));
    }

    public boolean names(String node) {
        return faults.stream().anyMatch(fault -> fault.is("node", node));
    }

    /** The index of each fault that waited for a message or a step in vain. */
    public synchronized List<Integer> unused() {
        List<Table> timed = timedOutages();
        return IntStream.range(0, faults.size()).filter(index -> !hasStruck[index] && !timed.contains(faults.get(index))).boxed().toList();
    }

    private static long by(Optional<Table> struck) {
        return struck.map(fault -> fault.millis("by", 5_000)).orElse(0L);
    }

    private static boolean isChosen(Table fault, int nth) {
        if (!fault.has("nth")) {
            return nth == 1;
        }
        return fault.values("nth").stream().anyMatch(value -> List.of("all", "" + nth).contains(value.getAsString()));
    }
}
