@Component
public class InsertOrderAndFence {
    @Value("${orders.on_exception}")
    private String onException;

    public LocalTransactionState executeLocalTransaction(Message msg, Object arg) {
        Order order = (Order) arg;
        try {
            transactionTemplate.executeWithoutResult(status -> {
                orderMapper.insert(order); //# insert-order
                transactionLogMapper.insert(order.getId(), "COMMITTED");
            }); //# local-commit local.committed
            return COMMIT_MESSAGE; //# - end.commit
        } catch (OrderDeclinedException | DuplicateKeyException e) {
            return ROLLBACK_MESSAGE; //# - end.rollback
        } catch (RuntimeException e) {
            if (onException.equals("rollback")) {
                return ROLLBACK_MESSAGE; //# - end.rollback-on-exception
            }
            return UNKNOW; //# - end.unknown
        }
    }
}
