package halfwheel.stage;

import halfwheel.common.Timeline;
import java.util.concurrent.CountDownLatch;

/** The common start of a job's cases. It comes when all are set up, since setting up takes enough to make a running case late. */
public final class Start {
    private static final long NOTICE = 1_300;

    private final CountDownLatch settingUp;
    private long wallClock;

    public Start(int cases) {
        settingUp = new CountDownLatch(cases);
    }

    /** Sets one case up, waits for the others, and returns the start: a whole second of the wall clock. */
    public long after(Timeline.Work setUp) throws Exception {
        try {
            setUp.run();
        } finally {
            settingUp.countDown();
        }
        settingUp.await();
        return choose();
    }

    private synchronized long choose() {
        if (wallClock == 0) {
            wallClock = (System.currentTimeMillis() + NOTICE) / 1_000 * 1_000;
        }
        return wallClock;
    }
}
