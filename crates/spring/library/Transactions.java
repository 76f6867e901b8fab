// Spring's transactions, on the service's own database.

class $Transaction implements TransactionStatus {
    /** How many methods have joined it and not yet left. */
    int joined;
    boolean isRollbackOnly;
    /** Whether a method that joined it has failed, of which the one that began it may not know. */
    boolean isDoomed;
    List<TransactionSynchronization> callbacks;

    static $Transaction current() { return $Native.threadContext(); }

    static $Transaction begin() {
        $Transaction transaction = current();
        if (transaction != null) {
            transaction.joined++;
            return transaction;
        }
        transaction = new $Transaction();
        $Native.setThreadContext(transaction);
        $Shop.begin();
        return transaction;
    }

    /** Runs work on another connection, which here is another thread. */
    static Object apart(Supplier work) {
        try {
            return CompletableFuture.supplyAsync(work).join();
        } catch (CompletionException failure) {
            throw failure.getCause();
        }
    }

    /** `failure` is what calls for a rollback, if anything does. */
    void end(Throwable failure) {
        if (joined > 0) {
            joined--;
            isDoomed |= failure != null || isRollbackOnly;
            isRollbackOnly = false;
        } else if (failure != null || isRollbackOnly || isDoomed) {
            rollBack(failure);
            if (failure == null && !isRollbackOnly) throw new UnexpectedRollbackException("marked as rollback-only");
        } else {
            commit();
        }
    }

    void commit() {
        try {
            if (callbacks != null) callbacks.forEach(callback -> callback.beforeCommit(false));
            $Shop.finishWork();
            $Shop.commit();
            $Shop.afterCommit();
        } catch (Throwable failure) {
            rollBack(failure);
            throw failure;
        }
        $Native.setThreadContext(null);
        if (callbacks == null) return;
        try {
            callbacks.forEach(callback -> callback.afterCommit());
        } finally {
            complete(TransactionSynchronization.STATUS_COMMITTED);
        }
    }

    void rollBack(Throwable failure) {
        $Native.setThreadContext(null);
        $Shop.rollBack(failure == null ? null : "" + failure.getMessage());
        if (callbacks != null) complete(TransactionSynchronization.STATUS_ROLLED_BACK);
    }

    void complete(int status) {
        for (TransactionSynchronization callback : callbacks) {
            try {
                callback.afterCompletion(status);
            } catch (Throwable logged) {
                // Spring only logs it.
            }
        }
    }

    void setRollbackOnly() { isRollbackOnly = true; }
}

interface TransactionStatus {
    void setRollbackOnly();
}

interface TransactionCallback<T> {
    T doInTransaction(TransactionStatus status);
}

abstract class TransactionCallbackWithoutResult implements TransactionCallback<Object> {
    abstract void doInTransactionWithoutResult(TransactionStatus status);
    Object doInTransaction(TransactionStatus status) { return doInTransactionWithoutResult(status); }
}

class TransactionTemplate {
    <T> T execute(TransactionCallback<T> work) { return $execute(work); }
    void executeWithoutResult(TransactionCallback work) { $execute(work); }

    /** A call with a lambda is compiled to this one, on the line of the lambda's closing brace. */
    <T> T $execute(TransactionCallback<T> work) {
        $Transaction transaction = $Transaction.begin();
        T result;
        try {
            result = work.doInTransaction(transaction);
        } catch (Throwable failure) {
            transaction.end(failure);
            throw failure;
        }
        transaction.end(null);
        return result;
    }
}

interface TransactionSynchronization {
    int STATUS_COMMITTED = 0;
    int STATUS_ROLLED_BACK = 1;

    default void beforeCommit(boolean isReadOnly) {}
    default void afterCommit() {}
    default void afterCompletion(int status) {}
}

abstract class TransactionSynchronizationAdapter implements TransactionSynchronization {}

class TransactionSynchronizationManager {
    static boolean isActualTransactionActive() { return $Transaction.current() != null; }
    static boolean isSynchronizationActive() { return isActualTransactionActive(); }

    static void registerSynchronization(TransactionSynchronization callback) {
        $Transaction transaction = $Transaction.current();
        if (transaction == null) throw new IllegalStateException("Transaction synchronization is not active");
        if (transaction.callbacks == null) transaction.callbacks = new ArrayList<>();
        transaction.callbacks.add(callback);
    }
}

class TransactionAspectSupport {
    static TransactionStatus currentTransactionStatus() {
        if ($Transaction.current() == null) throw new IllegalStateException("No transaction in scope");
        return $Transaction.current();
    }
}
