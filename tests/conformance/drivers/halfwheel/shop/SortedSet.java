package halfwheel.shop;

import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import java.util.List;

/** `delay = "redis-zset"`, with each way to claim a member. Scores are on the case's own clock. */
final class SortedSet implements Timeouts.Mechanism {
    private static final String WAITING = "timeouts";
    private static final String LEASED = "leased";
    /** Arguments: the member, now, and the lease or 0. */
    private static final String TAKE = """
            local due = redis.call('ZSCORE', KEYS[1], ARGV[1])
            if not due or tonumber(due) > tonumber(ARGV[2]) then return 0 end
            redis.call('ZREM', KEYS[1], ARGV[1])
            if ARGV[3] ~= '0' then redis.call('ZADD', KEYS[2], ARGV[2] + ARGV[3], ARGV[1]) end
            return 1
            """;
    /** Argument: now. */
    private static final String RECLAIM = """
            local ended = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', ARGV[1], 'WITHSCORES')
            for i = 1, #ended, 2 do
              redis.call('ZREM', KEYS[2], ended[i])
              redis.call('ZADD', KEYS[1], ended[i + 1], ended[i])
            end
            """;

    private final Shop shop;
    private final Stage stage;
    private final Life life;
    private final Table settings;
    private final String claim;
    private final long lease;

    SortedSet(Shop shop, Life life) {
        this.shop = shop;
        this.life = life;
        stage = shop.stage;
        settings = shop.scenario.table("timeouts");
        claim = settings.text("claim", "zrem");
        lease = claim.equals("lease") ? settings.millis("lease", 30_000) : 0;
        shop.mayBeSilentFor(lease + Timeouts.pollEvery(shop));
        dueAgain().forEach(shop::mayBeSilentFor);
        stage.every(life, Timeouts.pollEvery(shop), this::poll);
    }

    @Override
    public void arm(Order order) throws Exception {
        stage.step(life, "arm-timer", order.id, () -> add(order, 0, order.due()));
        int nth = 0;
        for (long after : dueAgain()) {
            add(order, ++nth, order.at + after);
        }
    }

    private List<Long> dueAgain() {
        return settings.values("add_again").stream().map(after -> Table.parseMillis(after.getAsString())).toList();
    }

    private void add(Order order, int nth, long due) throws Exception {
        String member = order.id + ":" + (settings.is("member", "task-id") ? nth : 0);
        shop.redis.call(jedis -> jedis.zadd(WAITING, due, member));
    }

    private void poll() throws Exception {
        long now = stage.time.now();
        if (lease > 0) {
            run(RECLAIM, "" + now);
        }
        for (String member : shop.redis.call(jedis -> jedis.zrangeByScore(WAITING, Double.NEGATIVE_INFINITY, now, 0, Timeouts.batch(shop)))) {
            Stage.succeeds(() -> handle(member, stage.orders.get(member.split(":")[0])));
        }
    }

    private void handle(String member, Order order) throws Exception {
        if (!claim.equals("none") && !stage.ask(life, "claim", order.id, () -> take(member))) {
            return;
        }
        shop.book.cancel(life, order);
        if (claim.equals("none") || lease > 0) {
            stage.step(life, "remove-task", order.id, () -> shop.redis.call(jedis -> jedis.zrem(lease > 0 ? LEASED : WAITING, member)));
        }
    }

    private boolean take(String member) throws Exception {
        Object taken = claim.equals("zrem")
                ? shop.redis.call(jedis -> jedis.zrem(WAITING, member))
                : run(TAKE, member, "" + stage.time.now(), "" + lease);
        return taken.equals(1L);
    }

    private Object run(String script, String... arguments) throws Exception {
        return shop.redis.call(jedis -> jedis.eval(script, List.of(WAITING, LEASED), List.of(arguments)));
    }
}
