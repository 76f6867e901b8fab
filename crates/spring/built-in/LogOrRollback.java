@Component
public class LogOrRollback {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        if (transactionLogMapper.exists(msg.getKeys())) { //# check
            return COMMIT_MESSAGE; //# - check.log-found
        }
        return ROLLBACK_MESSAGE; //# - check.no-row-rollback
    }
}
