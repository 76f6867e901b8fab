package halfwheel.rocketmq;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.common.MixAll;

/**
 * A name server and a broker that never fails, for cases that agree on its settings. Each case has a namespace,
 * which the clients put before the names of its topics and groups.
 */
public final class SharedBroker {
    private final Names names;
    private final LocalBroker broker;
    private final long checkInterval;
    private final Map<String, Tenant> tenants = new ConcurrentHashMap<>();

    /** What one case sees of the broker. */
    public final class Tenant {
        public final String namespace;
        private final Timeline time;
        private final Checks checks = new Checks(Map.of());

        private Tenant(int index, Timeline time) {
            namespace = Names.NAMESPACE + index;
            this.time = time;
        }

        public String nameServer() {
            return names.nameServer();
        }

        /** The scans count from `start`, and the case begins a whole number of their intervals later. */
        public void begin(long start, int intervals) throws ReflectiveOperationException {
            time.beginAt(start + intervals * checkInterval);
            broker.beginAt(start);
        }

        public List<Long> checksOf(String order) {
            return checks.of(namespace + "%" + order);
        }

        public Object discardOf(String order) {
            return checks.discardOf(namespace + "%" + order);
        }
    }

    /** `number` keeps several brokers apart. A fault of a message strikes order A of its own case. */
    public SharedBroker(int number, List<Table> scenarios) throws Exception {
        JsonArray faults = new JsonArray();
        for (int index = 0; index < scenarios.size(); index++) {
            for (Table fault : scenarios.get(index).tables("fault")) {
                JsonObject own = fault.json().deepCopy();
                own.addProperty("order", Names.NAMESPACE + index + "%" + fault.text("order", "A"));
                faults.add(own);
            }
        }
        JsonObject settings = new JsonObject();
        settings.add("rocketmq", scenarios.get(0).table("rocketmq").json());
        settings.add("fault", faults);
        checkInterval = LocalBroker.brokerConfig(scenarios.get(0)).getTransactionCheckInterval();
        names = new Names(number);
        Cluster.startNameServer(names);
        broker = new LocalBroker(names, Broker.Role.MASTER, new Table(settings), this::pass);
        broker.start();
    }

    /** Creates a case's topic, and the retry topic of its consumer group. */
    public synchronized Tenant admit(int index, String topic, String group, Table scenario, Timeline time) {
        Tenant tenant = new Tenant(index, time);
        broker.addTopics(Map.of(
                tenant.namespace + "%" + topic, Shop.queues(scenario), MixAll.getRetryTopic(tenant.namespace + "%" + group), 1));
        tenants.put(tenant.namespace, tenant);
        return tenant;
    }

    /** The longest that a half message can wait for its next check. */
    public static long longestWait(Table scenario) {
        var config = LocalBroker.brokerConfig(scenario);
        return config.getTransactionCheckInterval() + config.getTransactionTimeOut();
    }

    private void pass(String event) {
        for (Tenant tenant : tenants.values()) {
            if (tenant.time.hasBegun() && (event.startsWith("scan") || event.contains(" " + tenant.namespace + "%"))) {
                tenant.checks.accept(event, tenant.time);
            }
        }
    }
}
