// Atomics. A thread is never interrupted between two instructions, so they are plain fields.

class AtomicInteger extends Number {
    int value;

    AtomicInteger() {}
    AtomicInteger(int value) { this.value = value; }

    int get() { return value; }
    void set(int next) { value = next; }
    int incrementAndGet() { return ++value; }
    int decrementAndGet() { return --value; }
    int getAndIncrement() { return value++; }
    int getAndDecrement() { return value--; }
    int addAndGet(int more) { return value += more; }
    int getAndAdd(int more) { return addAndGet(more) - more; }
    int getAndSet(int next) { return getAndAdd(next - value); }
    int updateAndGet(IntUnaryOperator change) { return value = change.applyAsInt(value); }
    boolean compareAndSet(int from, int to) { return value == from && getAndSet(to) == from; }
    long longValue() { return value; }
    double doubleValue() { return value; }
    String toString() { return "" + value; }
}

class AtomicLong extends Number {
    long value;

    AtomicLong() {}
    AtomicLong(long value) { this.value = value; }

    long get() { return value; }
    void set(long next) { value = next; }
    long incrementAndGet() { return ++value; }
    long decrementAndGet() { return --value; }
    long getAndIncrement() { return value++; }
    long getAndDecrement() { return value--; }
    long addAndGet(long more) { return value += more; }
    long getAndAdd(long more) { return addAndGet(more) - more; }
    long getAndSet(long next) { return getAndAdd(next - value); }
    boolean compareAndSet(long from, long to) { return value == from && getAndSet(to) == from; }
    long longValue() { return value; }
    double doubleValue() { return value; }
    String toString() { return "" + value; }
}

class AtomicReference<T> {
    T value;

    AtomicReference() {}
    AtomicReference(T value) { this.value = value; }

    T get() { return value; }
    void set(T next) { value = next; }
    T updateAndGet(UnaryOperator<T> change) { return value = change.apply(value); }
    boolean compareAndSet(T from, T to) { return value == from && getAndSet(to) == from; }
    String toString() { return String.valueOf(value); }

    T getAndSet(T next) {
        T old = value;
        value = next;
        return old;
    }
}

class AtomicBoolean extends AtomicReference<Boolean> {
    AtomicBoolean() { super(false); }
    AtomicBoolean(boolean value) { super(value); }
}

class LongAdder extends AtomicLong {
    void increment() { value++; }
    void add(long more) { value += more; }
    long sum() { return value; }
}
