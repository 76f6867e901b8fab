// The interfaces that lambdas are written for.

interface Runnable {
    void run();
}

interface AutoCloseable {
    void close();
}

interface Closeable extends AutoCloseable {}

interface Callable<T> {
    T call();
}

interface Supplier<T> {
    T get();
}

interface BooleanSupplier {
    boolean getAsBoolean();
}

interface IntSupplier {
    int getAsInt();
}

interface LongSupplier {
    long getAsLong();
}

interface ToLongFunction<T> {
    long applyAsLong(T value);
}

interface BiPredicate<T, U> {
    boolean test(T one, U other);
}

interface Consumer<T> {
    void accept(T value);
}

interface BiConsumer<T, U> {
    void accept(T one, U other);
}

interface Function<T, R> {
    R apply(T value);

    static <T> Function<T, T> identity() { return value -> value; }
    default <V> Function<T, V> andThen(Function<R, V> after) { return value -> after.apply(apply(value)); }
    default <V> Function<V, R> compose(Function<V, T> before) { return value -> apply(before.apply(value)); }
}

interface UnaryOperator<T> extends Function<T, T> {}

interface BiFunction<T, U, R> {
    R apply(T one, U other);
}

interface BinaryOperator<T> extends BiFunction<T, T, T> {}

interface IntUnaryOperator {
    int applyAsInt(int value);
}

interface IntBinaryOperator {
    int applyAsInt(int one, int other);
}

interface Predicate<T> {
    boolean test(T value);

    static <T> Predicate<T> not(Predicate<T> test) { return test.negate(); }
    default Predicate<T> negate() { return value -> !test(value); }
    default Predicate<T> and(Predicate<T> other) { return value -> test(value) && other.test(value); }
    default Predicate<T> or(Predicate<T> other) { return value -> test(value) || other.test(value); }
}

interface Comparable<T> {
    int compareTo(T other);
}

interface Comparator<T> {
    int compare(T one, T other);

    static <T> Comparator<T> naturalOrder() { return (one, other) -> one.compareTo(other); }
    static <T> Comparator<T> reverseOrder() { return (one, other) -> other.compareTo(one); }
    static <T> Comparator<T> comparingInt(Function<T, ?> key) { return comparing(key); }
    static <T> Comparator<T> comparingLong(Function<T, ?> key) { return comparing(key); }
    default Comparator<T> reversed() { return (one, other) -> compare(other, one); }

    static <T, K> Comparator<T> comparing(Function<T, K> key) {
        return (one, other) -> key.apply(one).compareTo(key.apply(other));
    }
}
