package halfwheel.beans;

import halfwheel.common.Rpc;
import halfwheel.common.Table;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessResourceFailureException;

/** Tells the driver before and after each call that leaves the process. The driver may hold the call, fail it, or kill the process. */
public record FaultPoints(int driverPort) {
    /** The package of the code under test. */
    public static final String PACKAGE = "shop";
    /** The order that a thread is working on. A job's thread has none. */
    public static final ThreadLocal<String> ORDER = ThreadLocal.withInitial(() -> "");

    public <T> T statement(Supplier<T> call) {
        return around(FaultPoints::databaseFailure, call);
    }

    /** A transaction's name is that of its `@Transactional` method. A template's is empty. */
    public void commit(String transaction, Runnable commit) {
        around(transaction, FaultPoints::databaseFailure, () -> {
            commit.run();
            return null;
        });
    }

    public <T> T around(Supplier<RuntimeException> failure, Supplier<T> call) {
        return around(null, failure, call);
    }

    private <T> T around(String commitOf, Supplier<RuntimeException> failure, Supplier<T> call) {
        var caller = StackWalker.getInstance().walk(frames -> frames
                .filter(frame -> frame.getClassName().startsWith(PACKAGE + ".") && frame.getLineNumber() > 0)
                .findFirst());
        if (caller.isEmpty() && commitOf == null) {
            return call.get();
        }
        String file = caller.map(StackWalker.StackFrame::getFileName).orElse("");
        int line = caller.map(StackWalker.StackFrame::getLineNumber).orElse(0);
        if (tell("before", file, line, commitOf).flag("fails", false)) {
            throw failure.get();
        }
        T result = call.get();
        tell("after", file, line, commitOf);
        return result;
    }

    private Table tell(String what, String file, int line, String commitOf) {
        return Rpc.call(driverPort, "what", what, "file", file, "line", line, "commit_of", commitOf, "order", ORDER.get());
    }

    private static RuntimeException databaseFailure() {
        return new DataAccessResourceFailureException("a fault");
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
