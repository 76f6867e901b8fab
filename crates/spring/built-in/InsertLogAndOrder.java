@Component
public class InsertLogAndOrder {
    @Value("${orders.on_exception}")
    private String onException;

    public LocalTransactionState executeLocalTransaction(Message msg, Object arg) {
        Order order = (Order) arg;
        try {
            transactionTemplate.executeWithoutResult(status -> {
                transactionLogMapper.insert(order.getId(), "COMMITTED");
                orderMapper.insert(order); //# insert-order
            }); //# local-commit local.committed
            return COMMIT_MESSAGE; //# - end.commit
        } catch (OrderDeclinedException e) {
            return ROLLBACK_MESSAGE; //# - end.rollback
        } catch (RuntimeException e) {
            if (onException.equals("rollback")) {
                return ROLLBACK_MESSAGE; //# - end.rollback-on-exception
            }
            return UNKNOW; //# - end.unknown
        }
    }
}
