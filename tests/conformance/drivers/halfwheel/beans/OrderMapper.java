package halfwheel.beans;

import halfwheel.common.Table;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

public record OrderMapper(Sql sql, Table scenario) {
    public static final String TABLE = "CREATE TABLE orders (id varchar(64) PRIMARY KEY, status varchar(16))";

    /** The transaction then lasts the order's `takes`, and ends as its `local` says. */
    public int insert(Order order) {
        var scripted = halfwheel.stage.Order.all(scenario).get(order.getId());
        return sql.points().statement(() -> sql.asOne().execute(status -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean isReadOnly) {
                    FaultPoints.sleep(scripted.takes);
                    if (!scripted.commits()) {
                        throw new OrderDeclinedException();
                    }
                }
            });
            return sql.jdbc().update("INSERT INTO orders VALUES (?, 'unpaid')", order.getId());
        }));
    }

    public Order selectById(String id) {
        String status = sql.first("SELECT status FROM orders WHERE id = ?", id);
        return status == null ? null : new Order(id, status);
    }

    public boolean exists(String id) {
        return selectById(id) != null;
    }

    public int updateStatus(String id, String from, String to) {
        return sql.update("UPDATE orders SET status = ? WHERE id = ? AND status = ?", to, id, from);
    }
}
