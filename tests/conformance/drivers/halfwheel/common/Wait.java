package halfwheel.common;

import java.util.concurrent.Callable;

public final class Wait {
    /** A start that takes 10 s on an idle machine can take 100 s on a busy one. */
    private static final long LONGEST = 180_000;

    private Wait() {}

    /** Polls until the condition holds. An exception counts as "not yet". */
    public static void until(String what, Callable<Boolean> condition) throws InterruptedException {
        Exception last = null;
        for (long start = System.currentTimeMillis(); System.currentTimeMillis() < start + LONGEST; ) {
            try {
                if (condition.call()) {
                    return;
                }
                Thread.sleep(20);
            } catch (Exception notYet) {
                last = notYet;
                Thread.sleep(250);
            }
        }
        throw new IllegalStateException("gave up waiting for " + what, last);
    }
}
