package halfwheel.shop;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Stage;
import halfwheel.stage.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** One scenario: the services that it calls for, around the job's servers. */
final class Shop {
    private static final long ALLOWED_LATENESS = 200;
    private static final long TIME_TO_SPARE = 4_000;

    final int index;
    final Table scenario;
    final Stage stage;
    final Main.Servers servers;
    OrderBook book;
    Stock stock;
    Redis redis;
    StockQueue queue;
    Timeouts timeouts;
    TwoPhaseCommit twoPhaseCommit;
    private List<Stage.Instance<OrderService>> orderServices;
    private long longestSilence;

    Shop(int index, Table scenario, Main.Servers servers) {
        this.index = index;
        this.scenario = scenario;
        this.servers = servers;
        stage = new Stage(scenario, ALLOWED_LATENESS);
    }

    Object play(CountDownLatch settingUp) throws Exception {
        stage.setUpAndBegin(index, settingUp, this::setUp);
        stage.schedulePlacing(orderServices, OrderService::place);
        for (Order order : stage.orders.values()) {
            if (order.entry.has("resend_at")) {
                stage.time.at(order.entry.millis("resend_at", 0), () -> Stage.firstUp(orderServices).orElseThrow().resend(order));
            }
        }
        book.schedulePayments();
        try {
            stage.time.awaitQuiet(longestSilence + TIME_TO_SPARE);
            List<Object> orders = new ArrayList<>();
            for (Order order : stage.orders.values()) {
                Map<String, Object> observed = order.observed(book, stock);
                ExpiringQueues.allowForLoss(this, order, observed);
                orders.add(observed);
            }
            return Job.object("orders", orders, "unused_faults", stage.faults.unused());
        } finally {
            stage.close();
        }
    }

    /** Each part says how long it can stay silent and still have something to come. */
    void mayBeSilentFor(long millis) {
        longestSilence = Math.max(longestSilence, millis);
    }

    private void setUp() throws Exception {
        boolean hasDelay = !scenario.text("delay", "none").equals("none");
        book = new OrderBook(stage, servers.ordersDb(), index);
        stock = new Stock(stage, servers.stockDb(), index);
        stage.add("stock-db", servers.stockDb().server);
        if (Redis.isUsedBy(scenario)) {
            redis = new Redis(index, scenario);
            stage.add(hasDelay ? "delay-store" : "redis", redis.server);
        }
        if (scenario.is("broker", "rabbitmq")) {
            queue = new StockQueue(this);
        }
        if (scenario.is("publish", "outbox")) {
            stage.start("relay", scenario.table("outbox").number("relays", 1), life -> new Relay(this, life));
        }
        if (scenario.is("publish", "2pc")) {
            twoPhaseCommit = new TwoPhaseCommit(this);
        }
        if (hasDelay) {
            timeouts = new Timeouts(this);
        }
        orderServices = stage.start("orders", scenario.table("orders").number("instances", 1), life -> new OrderService(this, life));
    }
}
