package halfwheel.spring;

import halfwheel.beans.MessageSender;
import halfwheel.common.Crashed;
import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.common.Wait;
import halfwheel.rocketmq.SharedBroker;
import halfwheel.stage.Faults;
import halfwheel.stage.Order;
import halfwheel.stage.SqlServer;
import halfwheel.stage.Start;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One scenario, with a namespace, a schema and a Redis of its own. */
final class Shop {
    /** What cases share. Their schemas, ports and folders are numbered from `firstIndex`. */
    record Servers(SqlServer mysql, SharedBroker broker, int firstIndex) {}

    /** A producer's first heartbeat and a consumer's first pull come within this long of their start. */
    private static final long CLIENTS_SETTLE = 4_000;
    /** With more, the first steps of each make the others late. */
    private static final int CASES_AT_ONCE = 4;
    private static final long RELEASE_AGAIN = 1_000;

    private final int index;
    private final Table scenario;
    private final Timeline time;
    private final Faults faults;
    private final Map<String, Order> orders;
    private Stores stores;
    private SharedBroker.Tenant broker;
    private Service orderService;
    private Service stockService;

    Shop(int index, Table scenario, long allowedLateness) {
        this.index = index;
        this.scenario = scenario;
        time = new Timeline(allowedLateness);
        faults = new Faults(scenario);
        orders = Order.all(scenario);
    }

    /** No client connects until every case has loaded, since its requests would time out on so busy a machine. */
    Object play(Servers servers, Start loaded, Start start) throws Exception {
        long commonStart = start.after(() -> {
            loaded.after(() -> load(servers));
            connect();
        });
        broker.begin(commonStart, index / CASES_AT_ONCE);
        time.at(0, () -> orderService.call("start-jobs", ""));
        for (Order order : orders.values()) {
            time.at(order.at, () -> orderService.call("place", order.id));
            if (scenario.has("delay")) {
                time.at(order.due(), () -> cancel(order));
            }
        }
        time.awaitQuiet(longestSilence());
        requireFaultsStruck();
        List<Object> observed = new ArrayList<>();
        orders.values().forEach(order -> observed.add(observe(order)));
        return Job.object("orders", observed, "rows", stores.rows(), "redis", stores.keys());
    }

    private void load(Servers servers) throws Exception {
        Program program = new Program(servers.firstIndex() + index, scenario);
        stores = new Stores(servers.firstIndex() + index, servers.mysql(), program.all(Source::tableMappers));
        broker = servers.broker().admit(index, MessageSender.TOPIC, "stock", scenario, time);
        orderService = start("orders", program);
        stockService = start("stock", program);
    }

    private void connect() throws InterruptedException {
        orderService.connectNextLife();
        stockService.connectNextLife();
        Wait.until("the consumer's queues", () -> stockService.call("count-queues", "").number("queues", 0) > 0);
        Thread.sleep(CLIENTS_SETTLE);
    }

    private Service start(String name, Program program) throws Exception {
        Map<String, Object> plan = Job.object(
                "scenario", scenario.json(), "folder", program.folder.toString(), "classes", program.all(Source::classes),
                "beans", program.all(Source::beans), "table_mappers", program.all(Source::tableMappers),
                "database", stores.databaseUrl, "redis_port", stores.redisPort,
                "name_server", broker.nameServer(), "namespace", broker.namespace);
        return new Service(name, scenario, plan, new Service.Surroundings(time, faults, program, orders));
    }

    /** The driver stands in for the service that cancels, and sends the release until it is acknowledged. */
    private void cancel(Order order) throws InterruptedException {
        if (stores.cancelIfUnpaid(order.id)) {
            faults.strike("duplicate", "message", "release", order.id)
                    .ifPresent(fault -> time.at(time.now() + fault.millis("by", 0), () -> release(order)));
            while (!release(order)) {
                time.sleep(RELEASE_AGAIN);
            }
        }
    }

    private boolean release(Order order) {
        try {
            return stockService.call("release", order.id).flag("is_done", false);
        } catch (Crashed unanswered) {
            return false;
        }
    }

    /** The longest that the scenario can stay silent and still have something to come, with time to spare. */
    private long longestSilence() {
        var levels = scenario.table("rocketmq").values("delay_levels").stream();
        long retry = levels.mapToLong(level -> Table.parseMillis(level.getAsString())).max().orElseThrow();
        return Math.max(SharedBroker.longestWait(scenario), retry) + 4_000;
    }

    /** A fault on a line that makes no call is a mistake in the scenario. Faults of messages are the broker's to count. */
    private void requireFaultsStruck() {
        for (int unused : faults.unused()) {
            Table fault = scenario.tables("fault").get(unused);
            if (!fault.has("message")) {
                throw new IllegalStateException("a fault never struck: " + fault.json());
            }
        }
    }

    private Object observe(Order order) {
        return Job.object(
                "id", order.id, "status", stores.status(order.id),
                "deductions", stores.stockChanges(order.id, 1), "returns", stores.stockChanges(order.id, -1),
                "deliveries_ms", order.deliveries, "checks_ms", broker.checksOf(order.id), "discarded_ms", broker.discardOf(order.id),
                "guarantees", orderService.call("judge", order.id).json());
    }
}
