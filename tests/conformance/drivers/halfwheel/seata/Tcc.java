package halfwheel.seata;

import halfwheel.shop.Shop;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.apache.seata.common.exception.FrameworkException;
import org.apache.seata.core.exception.TransactionException;
import org.apache.seata.core.model.BranchType;
import org.apache.seata.integration.tx.api.fence.DefaultCommonFenceHandler;
import org.apache.seata.integration.tx.api.interceptor.ActionInterceptorHandler;
import org.apache.seata.integration.tx.api.interceptor.TwoPhaseBusinessActionParam;
import org.springframework.jdbc.core.JdbcTemplate;

/** The stock service's Try, Confirm and Cancel, and a coordinator in memory. The order's own branch is only its final insert. */
public final class Tcc {
    private static final long TIMEOUT = 5_000;
    private static final AtomicLong BRANCH_IDS = new AtomicLong();
    /** What the coordinator does when the Try on this thread registers. */
    private static final ThreadLocal<Callable<Long>> REGISTRATION = new ThreadLocal<>();

    private static final class Global {
        final List<Long> branches = new ArrayList<>();
        boolean isDecided;
    }

    private final Shop shop;
    private final Stage stage;
    private final JdbcTemplate sql;
    private final String schema;
    private final boolean hasBusinessKey;

    Tcc(Shop shop, DataSource source) throws SQLException {
        this.shop = shop;
        stage = shop.stage;
        sql = new JdbcTemplate(source);
        schema = shop.stock.database.schema;
        hasBusinessKey = shop.scenario.table("tcc").flag("business_key", false);
        shop.stock.database.update(new Life(), "CREATE TABLE reservation (order_id varchar(64) PRIMARY KEY, units int)");
    }

    static Long register() throws TransactionException {
        try {
            return REGISTRATION.get().call();
        } catch (Exception refused) {
            throw new TransactionException(refused);
        }
    }

    boolean place(Life life, Order order) throws Exception {
        Global global = new Global();
        stage.time.sleep(order.takes);
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        long delay = stage.faults.delay("try", order.id);
        if (stage.faults.drops("try", order.id)) {
            enlist(global);
        } else {
            stage.time.at(stage.time.now(), () -> answer.complete(attempt(life, order, global, delay)));
        }
        stage.faults.strike("duplicate", "message", "try", order.id).ifPresent(
                fault -> stage.time.at(stage.time.now() + fault.millis("by", 0), () -> attempt(life, order, global, 0)));
        boolean commits = answer.completeOnTimeout(false, TIMEOUT, TimeUnit.MILLISECONDS).get();
        synchronized (global) {
            global.isDecided = true;
        }
        if (commits) {
            shop.book.database.update(life, "INSERT INTO orders VALUES (?, 'unpaid', 0)", order.id);
        }
        for (long branch : global.branches) {
            stage.time.at(stage.time.now(), () -> finish(order, branch, commits));
        }
        return commits;
    }

    public boolean confirm(String order) {
        int freed = sql.update("UPDATE " + schema + ".reservation SET units = units - 1 WHERE order_id = ? AND units > 0", order);
        if (freed > 0 || !hasBusinessKey) {
            sql.update("INSERT INTO " + schema + ".stock_log VALUES (?, 1)", order);
            stage.orders.get(order).noteDeduction(stage.time.mark());
        }
        return true;
    }

    public boolean cancel(String order) {
        sql.update("UPDATE " + schema + ".reservation SET units = units - 1 WHERE order_id = ? AND units > 0", order);
        return true;
    }

    private static long enlist(Global global) throws StepFailed {
        synchronized (global) {
            if (global.isDecided) {
                throw new StepFailed();
            }
            global.branches.add(BRANCH_IDS.incrementAndGet());
            return global.branches.get(global.branches.size() - 1);
        }
    }

    /** One call of the method that has `@TwoPhaseBusinessAction(useTCCFence = true)`. A delay comes after its registration. */
    private boolean attempt(Life life, Order order, Global global, long delay) {
        REGISTRATION.set(() -> {
            long branch = enlist(global);
            stage.time.sleep(delay);
            shop.stock.receive(order, order.id);
            return branch;
        });
        var action = new TwoPhaseBusinessActionParam();
        action.setActionName("reserve");
        action.setBranchType(BranchType.TCC);
        action.setUseCommonFence(true);
        action.setDelayReport(false);
        action.setBusinessActionContext(Map.of());
        try {
            new ActionInterceptorHandler().proceed(Tcc.class.getMethod("confirm", String.class), new Object[] {order.id}, xid(order), action, () -> {
                shop.stock.work();
                stage.step(life, "reserve", order.id, () -> sql.update("INSERT INTO " + schema
                        + ".reservation VALUES (?, 1) ON DUPLICATE KEY UPDATE units = units + ?", order.id, hasBusinessKey ? 0 : 1));
                return true;
            });
            return true;
        } catch (StepFailed | FrameworkException refused) {
            return false;
        } catch (Throwable failure) {
            stage.time.makeVoid(failure);
            return false;
        }
    }

    /** Repeats the second phase until its acknowledgement arrives. */
    private void finish(Order order, long branch, boolean commits) throws Exception {
        String verb = commits ? "confirm" : "cancel";
        Method method = Tcc.class.getMethod(verb, String.class);
        Object[] arguments = {order.id};
        var fence = DefaultCommonFenceHandler.get();
        while (true) {
            boolean isDone = !stage.faults.drops(verb, order.id) && (commits
                    ? fence.commitFence(method, this, xid(order), branch, arguments)
                    : fence.rollbackFence(method, this, xid(order), branch, arguments, "reserve"));
            if (isDone && !stage.faults.drops(verb + "-ack", order.id)) {
                return;
            }
            stage.time.sleep(TIMEOUT);
        }
    }

    private String xid(Order order) {
        return shop.index + "-" + order.id;
    }
}
