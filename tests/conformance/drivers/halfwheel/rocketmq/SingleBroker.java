package halfwheel.rocketmq;

import halfwheel.common.Table;
import halfwheel.common.Timeline;
import java.util.List;
import java.util.Map;

/** One case's name server and a broker that never fails, for a driver whose clients are in another package. */
public final class SingleBroker {
    private final Names names;
    private final LocalBroker broker;
    private final Checks checks = new Checks(Map.of());

    public SingleBroker(int index, String topic, Table scenario, Timeline time) throws Exception {
        names = new Names(index, topic);
        Cluster.startNameServer(names);
        broker = new LocalBroker(names, Broker.Role.MASTER, scenario, event -> checks.accept(event, time));
        broker.start();
    }

    public void beginAt(long wallClock) throws ReflectiveOperationException {
        broker.beginAt(wallClock);
    }

    public String nameServer() {
        return names.nameServer();
    }

    public String group(String service) {
        return names.group(service);
    }

    public List<Long> checksOf(String order) {
        return checks.of(order);
    }

    public Object discardOf(String order) {
        return checks.discardOf(order);
    }

    /** The longest that a half message can wait for its next check. */
    public static long longestWait(Table scenario) {
        var config = LocalBroker.brokerConfig(scenario);
        return config.getTransactionCheckInterval() + config.getTransactionTimeOut();
    }
}
