package halfwheel.common;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** One case's real time, counted from its own 0. A run that the machine made late is void, whatever it saw. */
public final class Timeline {
    public interface Work {
        void run() throws Exception;
    }

    private final CompletableFuture<Long> zero = new CompletableFuture<>();
    private final long allowedLateness;
    private final AtomicInteger unfinished = new AtomicInteger();
    private volatile long lastActivity;
    private volatile Throwable voidBecause;

    /** Until it has begun, whoever asks for the time waits. */
    public Timeline(long allowedLateness) {
        this.allowedLateness = allowedLateness;
    }

    public void beginAt(long wallClock) {
        zero.complete(wallClock);
    }

    public boolean hasBegun() {
        return zero.isDone();
    }

    public long wallClock(long at) {
        return zero.join() + at;
    }

    public long now() {
        long origin = zero.join();
        return System.currentTimeMillis() - origin;
    }

    public void sleepUntil(long at) throws InterruptedException {
        long wait = at - now();
        if (wait > 0) {
            Thread.sleep(wait);
            requirePunctual("a sleep", now() - at);
        }
    }

    public void sleep(long millis) throws InterruptedException {
        sleepUntil(now() + millis);
    }

    public void requirePunctual(String what, long lateBy) {
        if (lateBy > allowedLateness) {
            makeVoid(new IllegalStateException(what + " was " + lateBy + " ms late"));
        }
    }

    /** For what waits for nothing but the machine. Before time 0 it may take as long as it likes. */
    public void requireQuick(String what, long startOnWallClock) {
        if (hasBegun() && startOnWallClock >= wallClock(0)) {
            requirePunctual(what, System.currentTimeMillis() - startOnWallClock);
        }
    }

    public void makeVoid(Throwable reason) {
        voidBecause = reason;
    }

    /** Notes that something happened, which keeps the run going, and returns its time. */
    public long mark() {
        long now = now();
        lastActivity = now;
        return now;
    }

    /** Runs on a thread of its own, and keeps the run going until it is done. */
    public void at(long at, Work work) {
        unfinished.incrementAndGet();
        background(() -> {
            try {
                sleepUntil(at);
                work.run();
            } finally {
                mark();
                unfinished.decrementAndGet();
            }
        });
    }

    /** Runs on this thread, and keeps the run going until it is done. */
    public void during(Work work) throws Exception {
        unfinished.incrementAndGet();
        try {
            work.run();
        } finally {
            mark();
            unfinished.decrementAndGet();
        }
    }

    /** Runs on a thread of its own, which nothing waits for. */
    public void background(Work work) {
        Thread thread = new Thread(() -> watch(work));
        thread.setDaemon(true);
        thread.start();
    }

    /** For the bottom of a thread: a failure that no fault explains makes the run void. */
    public void watch(Work work) {
        try {
            work.run();
        } catch (Crashed expected) {
            mark();
        } catch (Throwable failure) {
            makeVoid(failure);
        }
    }

    /** Returns once all work is done and nothing has happened for this long. */
    public void awaitQuiet(long quiet) throws Exception {
        while (voidBecause == null && (unfinished.get() > 0 || now() < lastActivity + quiet)) {
            sleep(50);
        }
        throwIfVoid();
    }

    public void throwIfVoid() {
        if (voidBecause != null) {
            throw new IllegalStateException(voidBecause.toString(), voidBecause);
        }
    }
}
