@Component
public class RowOrRollback {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        if (orderMapper.exists(msg.getKeys())) { //# check
            return COMMIT_MESSAGE; //# - check.row-found
        }
        return ROLLBACK_MESSAGE; //# - check.no-row-rollback
    }
}
