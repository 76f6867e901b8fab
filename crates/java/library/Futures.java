// Thread pools and futures.

interface Executor {
    void execute(Runnable task);
}

class ExecutorService implements Executor {
    Queue<Runnable> $queue = new LinkedList<>();
    int $idle;
    boolean $isShutDown;

    ExecutorService(int threads) { $idle = threads; }
    Future submit(Callable task) { return CompletableFuture.supplyAsync(() -> task.call(), this); }

    void shutdown() { $isShutDown = true; }

    void execute(Runnable task) {
        if ($isShutDown) throw new RejectedExecutionException();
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

class ScheduledExecutorService extends ExecutorService {
    ScheduledExecutorService(int threads) { super(threads); }

    void schedule(Callable task, long delay, TimeUnit unit) {
        $Tasks.start(() -> {
            unit.sleep(delay);
            submit(task);
        });
    }
}

class Executors {
    static ScheduledExecutorService newScheduledThreadPool(int threads) { return new ScheduledExecutorService(threads); }
    static ScheduledExecutorService newSingleThreadScheduledExecutor() { return newScheduledThreadPool(1); }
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
    static <T> CompletableFuture<T> completedFuture(T value) { return $of(() -> value); }
    static <T> CompletableFuture<T> supplyAsync(Supplier<T> work) { return supplyAsync(work, task -> $Tasks.start(task)); }
    static CompletableFuture runAsync(Runnable work) { return supplyAsync(work::run); }
    static CompletableFuture runAsync(Runnable work, Executor executor) { return supplyAsync(work::run, executor); }

    static <T> CompletableFuture<T> supplyAsync(Supplier<T> work, Executor executor) {
        CompletableFuture<T> future = new CompletableFuture<>();
        executor.execute(() -> {
            try {
                future.complete(work.get());
            } catch (Throwable failure) {
                future.completeExceptionally(failure);
            }
        });
        return future;
    }

    boolean complete(T value) { return $end(value, null); }
    boolean completeExceptionally(Throwable failure) { return $end(null, failure); }

    boolean $end(T value, Throwable failure) {
        if ($isDone) return false;
        $value = value;
        $failure = failure;
        $isDone = true;
        $Host.unpark();
        for (Runnable callback : $callbacks) callback.run();
        return true;
    }

    boolean isDone() { return $isDone; }
    T get() { return get(-1, TimeUnit.MILLISECONDS); }

    T get(long time, TimeUnit unit) {
        if (!$Tasks.await(() -> $isDone, unit.toMillis(time))) throw new TimeoutException();
        if ($failure != null) throw new ExecutionException($failure instanceof CompletionException ? $failure.getCause() : $failure);
        return $value;
    }

    T join() {
        $Tasks.await(() -> $isDone, -1);
        if ($failure != null) throw $wrapped($failure);
        return $value;
    }

    static Throwable $wrapped(Throwable failure) { return failure instanceof CompletionException ? failure : new CompletionException(failure); }

    /** A later stage fails with its cause wrapped. */
    <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> action) {
        Supplier<R> stage = () -> {
            try {
                return action.apply($value, $failure);
            } catch (Throwable failure) {
                throw $wrapped(failure);
            }
        };
        return $isDone ? $of(stage) : supplyAsync(stage, task -> $callbacks.add(0, task));
    }

    <R> CompletableFuture<R> thenApply(Function<T, R> change) { return handle((value, failure) -> change.apply(join())); }
    CompletableFuture thenAccept(Consumer<T> action) { return thenApply(value -> action.accept(value)); }
    CompletableFuture thenRun(Runnable action) { return thenApply(value -> action.run()); }
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover) { return handle((value, failure) -> failure == null ? value : recover.apply(failure)); }

    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action) {
        return handle((value, failure) -> {
            action.accept(value, failure);
            return join();
        });
    }
}
