import java.util.*;
import java.util.function.*;

/** Each public method is a program. What it prints and throws must be the same on a JVM. */
public class Language {
    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    static int noted(int value) {
        System.out.print(value + ";");
        return value;
    }

    public static void overflowWraps() {
        int most = Integer.MAX_VALUE;
        show(most + 1, most + 1L, 30 * 24 * 3600 * 1000, -Integer.MIN_VALUE, Integer.MIN_VALUE / -1);
    }

    public static void divisionTruncates() {
        show(7 / 2, -7 / 2, -7 % 3, 7 / 2.0, 1 / 0.0, 0.0 / 0, Math.floorMod(-7, 3));
        show(1 / (noted(1) - 1));
    }

    public static void literals() {
        show(0x1F, 017, 0b101, 1_000L, 1e3, 1.5f, .5, 'a', '\n' + 0, "\u4e2d\t\"\\\101", -2147483648);
        show(1e7, 1e-4, 123456789.0, 0.1 + 0.2, 100.0f, (float) 0.1, -0.0);
    }

    public static void textBlock() {
        show("""
            one
              two \
            three
            """);
    }

    public static void bracketsAreNotCasts() {
        int a = 6;
        int b = 3;
        show((a) - b, (a) + b, (a & b) + 1, (a & b) - 1, (int) -b, (a) * (b), (a < b) ? 1 : 2, a < b == b > a);
    }

    public static void charsAreNumbers() {
        char letter = 'a';
        letter += 1;
        letter++;
        show(letter, letter + 1, (char) (letter + 1), "" + letter + 1, 1 + letter + "", true ? letter : 0);
    }

    public static void boxesCompareByIdentity() {
        Integer small = 127;
        Integer large = 128;
        Integer same = large;
        Long id = 1L;
        show(small == Integer.valueOf(127), large == Integer.valueOf(128), large == same, large == 128);
        show(id.equals(1), id.equals(1L), id == 1);
    }

    public static void stringsCompareByIdentity() {
        String paid = "paid";
        String made = new StringBuilder("pa").append("id").toString();
        show(paid == "paid", made == paid, made.equals(paid), "pa" + "id" == paid, new String(paid) == paid);
    }

    public static void unboxingNullThrows() {
        Map<String, Integer> counts = new HashMap<>();
        Integer absent = counts.get("a");
        show(absent + "");
        int count = counts.get("a");
    }

    public static void nullBooleanThrows() {
        Boolean isFirst = null;
        show(Boolean.TRUE.equals(isFirst));
        if (isFirst) show("first");
    }

    public static void conditionalUnboxes() {
        Integer absent = null;
        Object widened = true ? 1 : 2.0;
        show(widened, true ? absent : null);
        Integer result = true ? absent : 0;
    }

    public static void operandsGoLeftToRight() {
        int[] cells = new int[3];
        int i = 0;
        cells[i++] = i++ + noted(5) * noted(6);
        cells[noted(2)] += noted(3);
        show(i, Arrays.toString(cells), i++ + ++i, (i = 9) + i);
    }

    public static void shortCircuits() {
        show(noted(1) > 1 && noted(2) > 1, noted(3) > 1 || noted(4) > 1, noted(5) > 9 & noted(6) > 1);
    }

    static int overridden() {
        try {
            throw new IllegalStateException();
        } finally {
            return 2;
        }
    }

    static int kept() {
        int value = 1;
        try {
            return value;
        } finally {
            value = 2;
            show("finally");
        }
    }

    public static void finallyRunsLast() {
        show(overridden(), kept());
    }

    public static void catchesByClass() {
        for (RuntimeException thrown : List.of(new NumberFormatException("n"), new IllegalStateException("s"),
                new ArithmeticException("a"))) {
            try {
                throw thrown;
            } catch (IllegalArgumentException | IllegalStateException e) {
                show(e.getMessage());
            } finally {
                show("done");
            }
        }
    }

    static class Declined extends Exception {
        private final String message = "own";
        final int code;

        Declined(int code, Throwable cause) {
            super("declined " + code, cause);
            this.code = code;
        }
    }

    public static void ownExceptions() {
        try {
            throw new Declined(3, new Error("cause"));
        } catch (Declined e) {
            show(e.code, e.getMessage(), e.message, e.getCause().getMessage(), (Object) e instanceof RuntimeException);
        }
    }

    static class Resource implements AutoCloseable {
        final String name;

        Resource(String name) {
            this.name = name;
        }

        public void close() {
            show("close", name);
            if (name.equals("b")) throw new IllegalStateException();
        }
    }

    public static void resourcesCloseInReverse() {
        try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
            throw new ArithmeticException();
        }
    }

    enum Status {
        UNPAID(0), PAID(1) {
            boolean isFinal() {
                return true;
            }
        };

        final int code;

        Status(int code) {
            this.code = code;
        }

        boolean isFinal() {
            return false;
        }
    }

    public static void enums() {
        for (Status status : Status.values()) {
            switch (status) {
                case UNPAID:
                    show("falls through");
                case PAID:
                    show(status, status.code, status.ordinal(), status.isFinal(), status == Status.valueOf("PAID"));
            }
        }
        Status.valueOf("LOST");
    }

    public static void arrowsDoNotFallThrough() {
        for (String tag : new String[] {"a", "c", "z", null}) {
            switch (tag) {
                case "a", "b" -> show("first");
                case "c" -> show("second");
                default -> show("other");
            }
            show(switch (tag.charAt(0)) {
                case 'a' -> 1;
                case 'c' -> {
                    int half = 1;
                    yield half * 2;
                }
                default -> 0;
            });
        }
    }

    public static void loops() {
        int i = 0;
        do {
            if (++i == 2) continue;
            show(i);
        } while (i < 3);
        outer:
        while (true) {
            for (int a = 0, b = 5; ; a++, b--) {
                if (a >= b) break outer;
                show(a, b);
            }
        }
    }

    static String kind(int value) { return "int"; }
    static String kind(long value) { return "long"; }
    static String kind(Integer value) { return "Integer"; }
    static String kind(String value) { return "String"; }
    static String kind(Object value) { return "Object"; }
    static String kind(int first, int... rest) { return "rest " + rest.length; }

    public static void overloadsFollowStaticTypes() {
        Object text = "a";
        show(kind(1), kind(1L), kind('a'), kind(Integer.valueOf(1)), kind("a"), kind(text), kind(1.0), kind(1, 2, 3));
    }

    abstract static class Handler<T> {
        String name = "base";

        Handler() {
            show("constructed", describe());
        }

        abstract String describe();

        String handle(T message) {
            return "base " + message;
        }
    }

    static class Loud extends Handler<String> {
        String name = "loud";

        String describe() {
            return name;
        }

        String handle(String message) {
            return super.handle(message).toUpperCase() + super.name;
        }
    }

    public static void overriding() {
        Handler<String> handler = new Loud();
        show(handler.handle("a"), handler.describe());
    }

    static class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        public boolean equals(Key other) {
            return id == other.id;
        }
    }

    public static void overloadedEqualsIsNotCalled() {
        show(new Key(1).equals(new Key(1)), List.of(new Key(1)).contains(new Key(1)));
    }

    interface Greeter {
        String name();

        default String greet() {
            return "hello " + name();
        }
    }

    public static void lambdasCapture() {
        List<Supplier<Integer>> suppliers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int captured = i;
            suppliers.add(() -> ((Supplier<Integer>) () -> captured * 10).get());
        }
        Greeter greeter = () -> "you";
        suppliers.forEach(supplier -> show(supplier.get(), greeter.greet()));
    }

    public static void methodReferences() {
        Function<String, Integer> parse = Integer::parseInt;
        Function<String, Integer> length = String::length;
        Supplier<List<String>> make = ArrayList::new;
        Predicate<String> isKnown = List.of("a")::contains;
        show(parse.andThen(Language::noted).apply("4"), length.apply("abc"), make.get(), isKnown.negate().test("a"));
        List.of(1, 2).forEach(System.out::println);
    }

    int count;

    class Inner {
        int next() {
            return ++count + Language.this.count;
        }
    }

    Runnable counter(int step) {
        return new Runnable() {
            int calls = step;

            public void run() {
                Runnable nested = () -> count += step + calls++ + new Inner().next();
                nested.run();
            }
        };
    }

    public static void anonymousAndInnerClasses() {
        Language owner = new Language();
        Runnable counter = owner.counter(2);
        counter.run();
        counter.run();
        show(owner.count);
    }

    static class Lazy {
        static int value = noted(1);

        static {
            value += noted(2);
        }
    }

    public static void classesInitializeOnFirstUse() {
        noted(0);
        show(Lazy.value, Lazy.value);
    }

    record Event(String order, int version) {
        Event {
            if (version < 0) throw new IllegalArgumentException();
        }

        Event next() {
            return new Event(order, version + 1);
        }
    }

    public static void records() {
        Event event = new Event("A", 1);
        show(event, event.next().version(), event.equals(new Event("A", 1)), Set.of(event).contains(event.next()));
        new Event("A", -1);
    }

    public static void casts() {
        Object value = 5;
        show((int) value, (int) 3.99, (int) 1e20, (byte) 200, (long) -2.5, value instanceof Integer n && n > 4);
        show((String) value);
    }

    public static void arrays() {
        int[][] grid = new int[2][3];
        grid[1][2] = 5;
        long[] wide = {1, 'a'};
        show(grid[0][2], grid[1][2], grid[1].length, wide[1], new String[1][0].length, (new boolean[1])[0]);
        show(grid[2]);
    }

    static final List<int[]> shared = new ArrayList<>();

    public static void objectsKeepTheirIdentityWhenShared() {
        int[] cell = {1};
        int[][] holder = {cell};
        shared.add(cell);
        cell[0]++;
        for (int i = 0; i < 2000; i++) holder[0][0] += new int[40].length;
        show(shared.get(0)[0], shared.get(0) == holder[0]);
    }

    static long factorial(int n) {
        return n <= 1 ? 1 : n * factorial(n - 1);
    }

    public static void recursion() {
        show(factorial(25));
    }

    static synchronized int locked() {
        synchronized (Language.class) {
            return 1;
        }
    }

    public static void monitorsAreReentrant() {
        show(locked(), locked());
    }
}
