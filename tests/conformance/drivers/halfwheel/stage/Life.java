package halfwheel.stage;

import halfwheel.common.Crashed;
import java.util.ArrayList;
import java.util.List;

/** One life of a service. A crash closes its connections at once, and each of its threads unwinds at its next move. */
public final class Life {
    private final List<AutoCloseable> connections = new ArrayList<>();
    private volatile boolean isOver;

    public synchronized void onCrash(AutoCloseable close) {
        connections.add(close);
    }

    public boolean isOver() {
        return isOver;
    }

    public void check() {
        if (isOver) {
            throw new Crashed();
        }
    }

    synchronized void end() throws Exception {
        isOver = true;
        for (AutoCloseable connection : connections) {
            connection.close();
        }
        connections.clear();
    }
}
