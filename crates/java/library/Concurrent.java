// Threads and locks. A thread runs alone until it leaves the process, sleeps or waits.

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

class ThreadLocal<T> {
    Supplier<T> $initial;

    static <T> ThreadLocal<T> withInitial(Supplier<T> initial) {
        ThreadLocal<T> variable = new ThreadLocal<>();
        variable.$initial = initial;
        return variable;
    }

    T initialValue() { return $initial == null ? null : $initial.get(); }
    void set(T value) { $ThreadLocals.set(this, new Optional<>(value)); }
    void remove() { $ThreadLocals.set(this, null); }

    T get() {
        if ($ThreadLocals.get(this) == null) set(initialValue());
        return $ThreadLocals.get(this).orElse(null);
    }
}

class CountDownLatch {
    long $count;

    CountDownLatch(int count) { $count = count; }
    long getCount() { return $count; }
    void await() { $Tasks.await(() -> $count == 0, -1); }
    boolean await(long time, TimeUnit unit) { return $Tasks.await(() -> $count == 0, unit.toMillis(time)); }
    void countDown() { if ($count > 0 && --$count == 0) $Host.unpark(); }
}

class Semaphore {
    int $permits;

    Semaphore(int permits) { $permits = permits; }
    int availablePermits() { return $permits; }
    void acquire() { tryAcquire(-1, TimeUnit.MILLISECONDS); }
    boolean tryAcquire() { return tryAcquire(0, TimeUnit.MILLISECONDS); }
    boolean tryAcquire(long time, TimeUnit unit) { return $Tasks.await(() -> $permits > 0, unit.toMillis(time)) && $permits-- > 0; }
    void release() { if (++$permits > 0) $Host.unpark(); }
}

interface BlockingQueue<E> extends Queue<E> {
    void put(E item);
    E take();
    E poll(long time, TimeUnit unit);
}

class LinkedBlockingQueue<E> extends ConcurrentLinkedQueue<E> implements BlockingQueue<E> {
    int $capacity = Integer.MAX_VALUE;

    LinkedBlockingQueue() {}
    LinkedBlockingQueue(int capacity) { $capacity = capacity; }
    boolean offer(E item) { return $size < $capacity && add(item); }
    void put(E item) { if ($Tasks.await(() -> $size < $capacity, -1)) add(item); }
    E take() { return poll(-1, TimeUnit.MILLISECONDS); }
    E poll(long time, TimeUnit unit) { return $Tasks.await(() -> $size > 0, unit.toMillis(time)) ? poll() : null; }

    void add(int index, E item) {
        if ($size == $capacity) throw new IllegalStateException("Queue full");
        super.add(index, item);
        $Host.unpark();
    }

    E remove(int index) {
        $Host.unpark();
        return super.remove(index);
    }
}

class ArrayBlockingQueue<E> extends LinkedBlockingQueue<E> {
    ArrayBlockingQueue(int capacity) { super(capacity); }
}

class Runtime {
    static Runtime getRuntime() { return new Runtime(); }
    int availableProcessors() { return 4; }
}
