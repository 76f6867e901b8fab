package halfwheel.shop;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Databases;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.OrderBook;
import halfwheel.stage.Stage;
import halfwheel.stage.Start;
import halfwheel.stage.StepFailed;
import halfwheel.stage.Stock;
import halfwheel.stage.TwoWrites.Publisher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One scenario: the services that it calls for, around the job's servers. A driver adds its own system as a {@link Part}. */
public final class Shop {
    private static final long TIME_TO_SPARE = 4_000;

    public interface Part {
        /** Starts the part's consumers, and sets whichever of `publishers`, `timers` and `coordinated` it provides. */
        void addTo(Shop shop) throws Exception;
    }

    /** Places an order as a global transaction, and returns whether it got as far as a decision to commit. */
    public interface Coordinated {
        boolean place(Life life, Order order) throws Exception;
    }

    public final int index;
    public final Table scenario;
    public final Stage stage;
    public OrderBook book;
    public List<Stock> stocks;
    public Stock stock;
    public Stage.Starter<Publisher> publishers;
    public Stage.Starter<Timeouts.Mechanism> timers;
    public Coordinated coordinated;
    Redis redis;
    Timeouts timeouts;

    private List<Stage.Instance<OrderService>> orderServices;
    private long longestSilence;

    public Shop(int index, Table scenario, long allowedLateness) {
        this.index = index;
        this.scenario = scenario;
        stage = new Stage(index, scenario, allowedLateness);
    }

    public Object play(Start start, Databases databases, Part part) throws Exception {
        stage.setUpAndBegin(start, () -> setUp(databases, part));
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
                Map<String, Object> observed = order.observed(book, stocks);
                ExpiringQueues.allowForLoss(this, order, observed);
                orders.add(observed);
            }
            return Job.object("orders", orders, "unused_faults", stage.faults.unused());
        } finally {
            stage.close();
        }
    }

    /** Each part says how long it can stay silent and still have something to come. */
    public void mayBeSilentFor(long millis) {
        longestSilence = Math.max(longestSilence, millis);
    }

    /** What a consumer service does with a delivery, whichever broker brought it. It throws {@link StepFailed} for a retry. */
    public void consume(Stock service, Life life, Order order, String messageId) throws Exception {
        life.check();
        String key = service.receive(order, messageId);
        long ttl = service.settings.millis("redis_ttl", 300_000);
        switch (service.settings.text("dedupe", "none")) {
            case "redis-first", "redis-then-unique-key" -> {
                boolean isNew = stage.ask(life, "dedupe", order.id, () -> redis.setIfAbsent(key, ttl));
                if (isNew && !Stage.succeeds(() -> service.consume(life, order, key))) {
                    if (service.settings.flag("delete_on_error", false)) {
                        redis.call(jedis -> jedis.del(key));
                    }
                    throw new StepFailed();
                }
            }
            case "unique-key-then-redis" -> {
                if (!redis.call(jedis -> jedis.exists(key))) {
                    service.consume(life, order, key);
                    redis.setIfAbsent(key, ttl);
                }
            }
            default -> service.consume(life, order, key);
        }
    }

    private void setUp(Databases databases, Part part) throws Exception {
        boolean hasDelay = !scenario.text("delay", "none").equals("none");
        book = new OrderBook(stage, databases);
        stocks = Stock.all(stage, databases);
        stock = stocks.get(0);
        stage.addShared("stock-db", databases.stock().server);
        mayBeSilentFor(scenario.table("orders").millis("replica_lag", 0));
        if (Redis.isUsedBy(scenario)) {
            redis = new Redis(index, scenario);
            stage.add(hasDelay ? "delay-store" : "redis", redis.server.node(stage.time));
        }
        part.addTo(this);
        if (scenario.table("outbox").is("select", "change-log")) {
            ChangeLogRelay.createSlot(this);
            stage.start("relay", 1, life -> new ChangeLogRelay(this, life));
        } else if (scenario.is("publish", "outbox")) {
            stage.start("relay", scenario.table("outbox").number("relays", 1), life -> new Relay(this, life));
        }
        if (scenario.is("publish", "2pc")) {
            coordinated = new TwoPhaseCommit(this)::place;
        }
        if (hasDelay) {
            timeouts = new Timeouts(this);
        }
        orderServices = stage.start("orders", scenario.table("orders").number("instances", 1), life -> new OrderService(this, life));
    }
}
