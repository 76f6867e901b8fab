package halfwheel.rocketmq;

import halfwheel.common.Job;
import halfwheel.common.Timeline;
import halfwheel.stage.Order;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the broker reported of its scans. */
final class Checks {
    /** A 5.x scan may sleep for exactly this long, which is behaviour and not lateness. */
    private static final long SLEEP = 1_000;

    private final Map<String, Order> orders;
    private final Map<String, List<Long>> checks = new HashMap<>();
    private final Map<String, Long> discards = new HashMap<>();
    private final Map<String, Long> discardsOfFreshCopies = new HashMap<>();
    private final List<Long> scans = new ArrayList<>();
    private long timeInScans;

    Checks(Map<String, Order> orders) {
        this.orders = orders;
    }

    synchronized void accept(String event, Timeline time) {
        String[] words = event.split(" ");
        String order = words[1];
        long at = Long.parseLong(words[2]) - time.wallClock(0);
        switch (words[0]) {
            case "scan" -> scans.add(at);
            case "scan-end" -> {
                // Each interval counts from the end of a scan, so the time that scans take adds up.
                timeInScans += (at - scans.get(scans.size() - 1)) % SLEEP;
                time.requirePunctual("the series of scans", timeInScans);
            }
            case "check" -> checks.computeIfAbsent(order, key -> new ArrayList<>()).add(at);
            case "discard" -> discards.putIfAbsent(order, at);
            case "discard-of-fresh-copy" -> discardsOfFreshCopies.putIfAbsent(order, at);
            case "parked" -> orders.get(order).parked = at;
            default -> throw new IllegalArgumentException(event);
        }
        if (!words[0].startsWith("scan")) {
            time.mark();
        }
    }

    synchronized List<Long> of(String order) {
        return List.copyOf(checks.getOrDefault(order, List.of()));
    }

    /** A scan races with the indexing of the copy that it has just written. Had it lost, the next scan would discard. */
    synchronized Object discardOf(String order) {
        Long early = discardsOfFreshCopies.get(order);
        if (early == null) {
            return discards.get(order);
        }
        long nextScan = scans.stream().filter(scan -> scan > early).findFirst().orElseThrow();
        return Job.object("one_of", List.of(early, nextScan));
    }
}
