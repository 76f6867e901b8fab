package halfwheel.rocketmq;

import halfwheel.common.Table;
import halfwheel.rocketmq.Broker.Role;
import halfwheel.stage.Stage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;

/** One case's name server, its master and its slave, if it has one. */
final class Cluster {
    /** How long before it is due back a broker begins to load, so that it is ready by then. */
    private static final long HEAD_START = 15_000;

    private final Stage stage;
    private final Names names;
    private final Consumer<String> events;
    private final Map<Role, Broker> brokers = new ConcurrentHashMap<>();

    Cluster(Stage stage, Names names, Consumer<String> events) throws Exception {
        this.stage = stage;
        this.names = names;
        this.events = events;
        startNameServer(names);
        start(Role.MASTER, "broker");
        if (stage.scenario.table("rocketmq").has("replication")) {
            start(Role.SLAVE, "broker-slave");
        }
    }

    static void startNameServer(Names names) throws Exception {
        NettyServerConfig network = new NettyServerConfig();
        network.setListenPort(names.nameServerPort());
        NamesrvController nameServer = new NamesrvController(new NamesrvConfig(), network);
        nameServer.initialize();
        nameServer.start();
    }

    void begin() throws Exception {
        for (Broker broker : brokers.values()) {
            broker.beginAt(stage.time.wallClock(0));
        }
        for (Table action : stage.scenario.tables("action")) {
            long at = action.millis("at", 0);
            // The operator starts the slave again as the master. `at` is when it is ready.
            stage.time.at(0, () -> replace(Role.SLAVE, Role.PROMOTED_SLAVE, at, false));
        }
    }

    void stop() throws Exception {
        for (Broker broker : brokers.values()) {
            broker.stop();
        }
    }

    private void start(Role role, String node) throws Exception {
        boolean isKilled = stage.faults.names(node) || role == Role.SLAVE;
        brokers.put(role, isKilled
                ? new ChildBroker(names, role, stage.scenario, events)
                : new LocalBroker(names, role, stage.scenario, events));
        brokers.get(role).start();
        stage.add(node, (kind, back) -> fail(role, kind, back));
    }

    private void fail(Role role, String kind, Optional<Long> back) throws Exception {
        if (kind.equals("crash")) {
            brokers.get(role).stop();
        } else {
            ((ChildBroker) brokers.get(role)).freeze();
        }
        if (back.isPresent()) {
            replace(role, role, back.get(), kind.equals("disk-loss"));
        }
    }

    private void replace(Role old, Role role, long ready, boolean losesDisk) throws Exception {
        Broker next = new ChildBroker(names, role, stage.scenario, events);
        stage.time.sleepUntil(ready - HEAD_START);
        brokers.remove(old).stop();
        if (losesDisk) {
            Files.move(names.store(old), Path.of(names.store(old) + "-lost"));
        }
        brokers.put(role, next);
        next.start();
        next.beginAt(stage.time.wallClock(ready));
        stage.time.requirePunctual("a broker's restart", stage.time.now() - ready);
        stage.time.sleepUntil(ready);
    }
}
