import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

/** Each public method is a program, in a style that listeners and tutorials are written in. */
@SuppressWarnings({"removal", "deprecation", "unchecked"})
public class Idioms {
    static final int PAID = 1;
    static final String TAG = "pay";

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void constantsAsCases() {
        for (Integer status : Arrays.asList(0, PAID, 2, null)) {
            switch (status) {
                case PAID: show("paid"); break;
                case PAID + 1: show("later");
                default: show("other");
            }
            switch (TAG + status) {
                case TAG + "1" -> show("tagged");
                default -> {}
            }
        }
    }

    public static void namesThatAreKeywordsElsewhere() {
        int to = 2, from = 1, record = 3, open = 4, module = 5, with = 6, when = 7;
        List<Integer> records = List.of(record);
        records.forEach(uses -> show(uses + with));
        record = record + 1;
        to++;
        for (int requires : records) show(requires);
        show(from, to, record, open, module, with, when);
    }

    public static void comparisonsAreNotTypeArguments() {
        int a = 1, b = 2, c = 3;
        show(a < b, c > a, a < b && b > c, a < c >> 1, a < b ? c : a, (a < b) == (b > c));
        Map<String, List<Map<String, Integer>>> nested = new HashMap<String, List<Map<String, Integer>>>();
        show(nested, Collections.<String>emptyList(), (Map<String, List<Integer>>) (Object) nested);
    }

    public static void unaryPlusAndMinus() {
        int a = 5;
        show(+a, - -a, a - -a, a+ +a, -a++ + a--, ~-a, !!true);
    }

    public static void boxesFromConstructors() {
        Integer id = new Integer(500);
        show(id == new Integer(500), id == 500, id.equals(new Integer("500")), new Long(5) + 1, new Boolean(true), new Double(2));
    }

    public static void charArraysPrintAsText() {
        char[] letters = {'o', 'k'};
        System.out.println(letters);
        show(String.valueOf(letters), new StringBuilder().append(letters).append(1).append('c'), new String(letters));
    }

    public static void staticsThroughAnObject() {
        Idioms idioms = new Idioms();
        idioms.show(idioms.PAID, idioms.TAG);
    }

    static class Result<T> {
        private T data;

        static <T> Result<T> ok(T data) {
            Result<T> result = new Result<>();
            result.data = data;
            return result;
        }

        T getData() {
            return data;
        }
    }

    public static void genericWrappers() {
        Result<Integer> large = Result.ok(1000);
        show(large.getData() + 1, large.getData() / 3, large.getData() == 1000, Result.ok("a").getData() + 1);
        show(Result.<Character>ok('a').getData() + 1, Result.<String>ok(null).getData() + "1");
        int absent = Result.<Integer>ok(null).getData();
    }

    public static void castsFromMaps() {
        Map<String, Object> body = new HashMap<>();
        body.put("id", 7);
        show((Integer) body.get("id"), (String) body.get("none"), ((Number) body.get("id")).longValue());
        Long id = (Long) body.get("id");
    }

    public static void removalByIndexOrValue() {
        List<Integer> ids = new ArrayList<>(List.of(5, 0, 7));
        ids.remove(0);
        ids.remove(Integer.valueOf(7));
        Set<Long> seen = new HashSet<>(Set.of(1L));
        show(ids, seen.contains(1), seen.contains(1L), seen.remove(1));
    }

    public static void retryLoop() {
        int tries = 0;
        while (true) {
            try {
                if (++tries < 3) throw new TimeoutException("try " + tries);
                break;
            } catch (TimeoutException e) {
                show(e.getMessage());
                continue;
            } finally {
                show("finally", tries);
            }
        }
    }

    public static void tryInsideASwitchValue() {
        show(1, 2 + switch (PAID) {
            case 1 -> {
                try {
                    yield Integer.parseInt("x");
                } catch (NumberFormatException e) {
                    yield -1;
                }
            }
            default -> 0;
        });
    }

    public static void causes() {
        Throwable failure = new RuntimeException("outer", new IllegalStateException("middle", new Error()));
        while (failure.getCause() != null) {
            show(failure.getMessage(), failure.getClass().getSimpleName(), failure instanceof IllegalStateException);
            failure = failure.getCause();
        }
        failure.getMessage().length();
    }

    public static void localClasses() {
        int step = 3;
        class Counter {
            int count;

            int next() {
                return count += 2;
            }
        }
        record Line(String sku, int units) {}
        show(new Counter().next() + step, new Line("a", step));
    }

    public static void doubleBraces() {
        Map<String, Integer> levels = new HashMap<String, Integer>() {{
            put("1s", 1);
            put("5s", 2);
        }};
        show(levels, levels.size());
    }

    enum State {
        NEW(0, "new"), DONE(1, "done");

        private static final Map<Integer, State> BY_CODE = new HashMap<>();

        static {
            for (State state : values()) BY_CODE.put(state.code, state);
        }

        private final int code;
        private final String label;

        State(int code, String label) {
            this.code = code;
            this.label = label;
        }

        static State of(int code) {
            return Arrays.stream(values()).filter(state -> state.code == code).findFirst().orElse(null);
        }
    }

    public static void enumsByCode() {
        show(State.of(1), State.of(2), State.BY_CODE.get(0).label, State.NEW.compareTo(State.DONE), State.DONE.equals("DONE"));
    }

    public static void money() {
        BigDecimal price = new BigDecimal("19.90");
        show(price.multiply(new BigDecimal(3)), price.equals(new BigDecimal("19.9")), new BigDecimal(1.5), price.intValue());
        show(price.setScale(0, RoundingMode.DOWN), price.setScale(3), price.divide(new BigDecimal(3), 2, RoundingMode.HALF_UP));
        show(price.negate().divide(new BigDecimal("0.8"), 2, RoundingMode.HALF_UP), price.negate().abs());
        price.setScale(0);
    }

    public static void bytesAndBuffers() {
        byte[] body = "订单-1".getBytes(StandardCharsets.UTF_8);
        ByteBuffer buffer = ByteBuffer.wrap(body);
        byte[] copy = new byte[buffer.remaining()];
        buffer.get(copy);
        show(body.length, body[0], new String(copy, StandardCharsets.UTF_8), buffer.remaining());
        show(StandardCharsets.UTF_8.decode(ByteBuffer.wrap(body)).toString(), StandardCharsets.UTF_8.decode(buffer).toString());
    }

    public static void threadLocals() {
        ThreadLocal<Integer> tries = ThreadLocal.withInitial(() -> 0);
        ThreadLocal<String> trace = new ThreadLocal<>();
        tries.set(tries.get() + 1);
        show(tries.get(), trace.get());
        tries.remove();
        show(tries.get());
    }

    public static void latchesAndPermits() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Semaphore permits = new Semaphore(1);
        show(done.await(0, TimeUnit.SECONDS), permits.tryAcquire(), permits.tryAcquire(), permits.availablePermits());
        done.countDown();
        done.countDown();
        permits.release();
        done.await();
        permits.acquire();
        show(done.getCount(), permits.availablePermits());
    }

    public static void boundedQueues() throws InterruptedException {
        BlockingQueue<String> queue = new LinkedBlockingQueue<>(2);
        show(queue.offer("a"), queue.offer("b"), queue.offer("c"), queue.take(), queue.size());
        queue.put("d");
        queue.add("e");
    }

    public static void countsByKey() {
        Map<String, AtomicInteger> checks = new ConcurrentHashMap<>();
        LongAdder total = new LongAdder();
        for (String id : "a b a a".split(" ")) {
            total.increment();
            show(checks.computeIfAbsent(id, key -> new AtomicInteger()).incrementAndGet());
        }
        show(checks, total.sum(), new ConcurrentHashMap<String, Boolean>().putIfAbsent("a", true));
        checks.get(null);
    }

    public static void futureChains() {
        CompletableFuture<Integer> sent = new CompletableFuture<>();
        sent.thenApply(offset -> offset + 1).thenAccept(Idioms::show);
        CompletableFuture<Integer> failed = sent.thenApply(offset -> 1 / (offset - 4));
        failed.exceptionally(failure -> {
            show(failure.getCause().getMessage());
            return 0;
        });
        show(sent.isDone(), sent.complete(4), sent.complete(5), CompletableFuture.completedFuture("a").join());
        failed.join();
    }

    public static void splittingKeys() {
        show((Object[]) "order:1:paid".split(":", 2));
        show("a-b".replace("-", ""), "x".compareTo("xy"), String.format("%s-%s", 1, null), String.format("%,d", 1234567));
        show(UUID.fromString("123e4567-e89b-12d3-a456-426614174000").equals(UUID.fromString("123e4567-e89b-12d3-a456-426614174000")));
    }

    public static void lambdasWithPrimitiveResults() {
        ToLongFunction<String> length = text -> text.length();
        LongSupplier most = () -> Integer.MAX_VALUE;
        BiPredicate<String, Integer> fits = (text, size) -> text.length() <= size;
        show(length.applyAsLong("abc") << 31, most.getAsLong() + 1, fits.test("a", 1));
    }

    interface Step {
        int run(int input);
    }

    static class Doubler implements Step {
        public int run(int input) {
            return 2 * input;
        }

        long run(long input) {
            return 3 * input;
        }
    }

    public static void overloadsThroughAnInterface() {
        Step step = new Doubler();
        show(step.run(2), new Doubler().run(2L), new Doubler().run('a'));
    }

    static class Base {
        private String name() {
            return "base";
        }

        static String kind() {
            return "static base";
        }

        String describe(Base other) {
            return name() + this.name() + other.name() + kind();
        }
    }

    static class Derived extends Base {
        String name() {
            return "derived";
        }

        static String kind() {
            return "static derived";
        }
    }

    public static void privateAndStaticMethodsAreNotOverridden() {
        show(new Derived().describe(new Derived()));
    }

    static String first(String label, Object... rest) {
        return label + (rest == null ? "none" : rest.length);
    }

    public static void variableArity() {
        show(first("a"), first("b", 1, 2), first("c", new String[] {"x"}), first("d", (Object) new String[2]), first("e", new int[3]));
    }

    public static void unmodifiableViews() {
        List<String> tags = new ArrayList<>(List.of("a", "b", "c"));
        show(tags.subList(1, 3), Collections.unmodifiableList(tags), Map.entry("k", 1));
        Collections.unmodifiableList(tags).add("d");
    }

    public static void patternVariablesOutliveTheirTest() {
        Object argument = "order";
        if (!(argument instanceof String id)) return;
        show(id.length(), argument instanceof CharSequence, argument instanceof Integer number ? number : -1);
    }

    public static void unicodeNames() {
        int 数量 = 2; // 注释，含全角标点；
        String 说明 = "全角，（保留）；“引号”";
        show(数量, 说明, 说明.length(), '，' + 0);
    }
}
