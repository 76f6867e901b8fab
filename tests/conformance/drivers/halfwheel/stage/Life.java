package halfwheel.stage;

import halfwheel.common.Crashed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** One life of a service. A crash closes its connections at once, and each of its threads unwinds at its next move. */
public final class Life {
    /** The node's name, as faults give it. */
    public final String node;
    public final int instance;

    private final List<AutoCloseable> connections = new ArrayList<>();
    private final List<Callable<List<Integer>>> localPorts = new ArrayList<>();
    private volatile boolean isOver;

    /** For the driver's own work, which no fault reaches. */
    public Life() {
        this("", 0);
    }

    Life(String node, int instance) {
        this.node = node;
        this.instance = instance;
    }

    public synchronized void onCrash(AutoCloseable close) {
        connections.add(close);
    }

    /** Tells how to find the ports from which the service is connected to its broker. */
    public synchronized void connectsFrom(Callable<List<Integer>> ports) {
        localPorts.add(ports);
    }

    public boolean isOver() {
        return isOver;
    }

    public void check() {
        if (isOver) {
            throw new Crashed();
        }
    }

    /** Has the kernel drop every packet from those ports, so that the broker never sees the connections close. */
    synchronized void silence() throws Exception {
        for (Callable<List<Integer>> ports : localPorts) {
            for (int port : ports.call()) {
                SqlServer.run(new ProcessBuilder("ip", "rule", "add", "pref", "1", "ipproto", "tcp", "sport", "" + port, "blackhole"));
            }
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
