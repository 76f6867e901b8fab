// Threads, locks and atomics. A thread runs alone until it leaves the process, sleeps or waits.

/** The locks that are held. One is named by its object, or by an object and a number. */
class $Monitors {
    static class Monitor {
        Object lock;
        long owner;
        int holds;
    }

    static class Part {
        Object whole;
        int number;
    }

    static final List<Monitor> held = new ArrayList<>();

    static Part named(Object whole, int number) {
        Part part = new Part();
        part.whole = whole;
        part.number = number;
        return part;
    }

    static Monitor find(Object lock) {
        for (Monitor monitor : held) {
            if (monitor.lock == lock) return monitor;
            if (lock instanceof Part one && monitor.lock instanceof Part other
                    && one.whole == other.whole && one.number == other.number) return monitor;
        }
        return null;
    }

    static boolean isMine(Monitor monitor) { return monitor != null && monitor.owner == $Host.thread(); }

    static void enter(Object lock) { tryEnter(Objects.requireNonNull(lock), -1); }

    static boolean tryEnter(Object lock, long millis) {
        if (!$Tasks.await(() -> find(lock) == null || isMine(find(lock)), millis)) return false;
        Monitor monitor = find(lock);
        if (monitor == null) {
            monitor = new Monitor();
            monitor.lock = lock;
            monitor.owner = $Host.thread();
            held.add(monitor);
        }
        monitor.holds++;
        return true;
    }

    static void exit(Object lock) {
        Monitor monitor = find(lock);
        if (!isMine(monitor)) throw new IllegalMonitorStateException();
        if (--monitor.holds > 0) return;
        held.remove(monitor);
        $Host.unpark();
    }
}

interface Lock {
    void lock();
    boolean tryLock();
    boolean tryLock(long time, TimeUnit unit);
    void unlock();
}

class ReentrantLock implements Lock {
    Object $lock = new Object();

    void lock() { $Monitors.enter($lock); }
    boolean tryLock() { return $Monitors.tryEnter($lock, 0); }
    boolean tryLock(long time, TimeUnit unit) { return $Monitors.tryEnter($lock, unit.toMillis(time)); }
    void unlock() { $Monitors.exit($lock); }
    boolean isLocked() { return $Monitors.find($lock) != null; }
    boolean isHeldByCurrentThread() { return $Monitors.isMine($Monitors.find($lock)); }
}

/** Work for threads that have been spawned and have not begun. */
class $Tasks {
    static final Queue<Runnable> waiting = new LinkedList<>();

    static void start(Runnable task) {
        waiting.add(task);
        $Host.spawn();
    }

    static void runNext() { waiting.poll().run(); }

    /** Waits for a condition, for this long unless it is negative, and says whether it holds. */
    static boolean await(BooleanSupplier holds, long millis) {
        long end = millis > 0 ? $Host.now() + millis : 0;
        while (!holds.getAsBoolean()) {
            if (millis == 0 || millis > 0 && $Host.now() >= end) return false;
            $Host.park(millis < 0 ? -1 : end - $Host.now());
        }
        return true;
    }
}

/** One of a thread's own variables, and through `next` the rest. */
class $ThreadLocals {
    Object key;
    Object value;
    $ThreadLocals next;

    static $ThreadLocals find(Object key) {
        $ThreadLocals variable = $Native.threadLocals();
        while (variable != null && !variable.key.equals(key)) variable = variable.next;
        return variable;
    }

    static <T> T get(Object key) {
        $ThreadLocals variable = find(key);
        return variable == null ? null : variable.value;
    }

    static void set(Object key, Object value) {
        $ThreadLocals variable = find(key);
        if (variable == null) {
            variable = new $ThreadLocals();
            variable.key = key;
            variable.next = $Native.threadLocals();
            $Native.setThreadLocals(variable);
        }
        variable.value = value;
    }
}

class Thread implements Runnable {
    Runnable $task;

    Thread() {}
    Thread(Runnable task) { $task = task; }

    static Thread currentThread() { return new Thread(); }
    static void sleep(long millis) { $Host.sleep(millis); }
    void run() { $task.run(); }
    void start() { $Tasks.start(this); }
    void interrupt() {}
    long getId() { return $Host.thread(); }
    String getName() { return "thread-" + getId(); }
}

interface Executor {
    void execute(Runnable task);
}

class ExecutorService implements Executor {
    Queue<Runnable> $queue = new LinkedList<>();
    int $idle;

    ExecutorService(int threads) { $idle = threads; }
    Future submit(Callable task) { return CompletableFuture.supplyAsync(() -> task.call(), this); }

    void execute(Runnable task) {
        $queue.add(task);
        if ($idle == 0) return;
        $idle--;
        $Tasks.start(() -> {
            while (!$queue.isEmpty()) CompletableFuture.$of($queue.poll()::run);
            $idle++;
        });
    }
}

class ThreadPoolExecutor extends ExecutorService {
    ThreadPoolExecutor(int coreThreads, Object... rest) { super(Math.max(1, coreThreads)); }
}

class Executors {
    static ExecutorService newFixedThreadPool(int threads) { return new ExecutorService(threads); }
    static ExecutorService newSingleThreadExecutor() { return new ExecutorService(1); }
    static ExecutorService newCachedThreadPool() { return new ExecutorService(Integer.MAX_VALUE); }
}

interface Future<T> {
    T get();
    T get(long time, TimeUnit unit);
    boolean isDone();
}

class CompletableFuture<T> implements Future<T> {
    T $value;
    Throwable $failure;
    boolean $isDone;
    List<Runnable> $callbacks = new ArrayList<>();

    /** The outcome of work that is done at once. */
    static <T> CompletableFuture<T> $of(Supplier<T> work) { return supplyAsync(work, task -> task.run()); }
    static <T> CompletableFuture<T> supplyAsync(Supplier<T> work) { return supplyAsync(work, task -> $Tasks.start(task)); }
    static CompletableFuture runAsync(Runnable work) { return supplyAsync(work::run); }
    static CompletableFuture runAsync(Runnable work, Executor executor) { return supplyAsync(work::run, executor); }

    static <T> CompletableFuture<T> supplyAsync(Supplier<T> work, Executor executor) {
        CompletableFuture<T> future = new CompletableFuture<>();
        executor.execute(() -> {
            try {
                future.$value = work.get();
            } catch (Throwable failure) {
                future.$failure = failure;
            }
            future.$isDone = true;
            $Host.unpark();
            for (Runnable callback : future.$callbacks) callback.run();
        });
        return future;
    }

    boolean isDone() { return $isDone; }
    T get() { return get(-1, TimeUnit.MILLISECONDS); }

    T get(long time, TimeUnit unit) {
        if (!$Tasks.await(() -> $isDone, unit.toMillis(time))) throw new TimeoutException();
        if ($failure != null) throw new ExecutionException($failure);
        return $value;
    }

    T join() {
        $Tasks.await(() -> $isDone, -1);
        if ($failure != null) throw new CompletionException($failure);
        return $value;
    }

    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action) {
        Supplier<T> callback = () -> {
            action.accept($value, $failure);
            if ($failure != null) throw $failure;
            return $value;
        };
        return $isDone ? $of(callback) : supplyAsync(callback, task -> $callbacks.add(task));
    }
}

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
