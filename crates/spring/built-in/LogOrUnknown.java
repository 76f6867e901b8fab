@Component
public class LogOrUnknown {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        if (transactionLogMapper.exists(msg.getKeys())) { //# check
            return COMMIT_MESSAGE; //# - check.log-found
        }
        return UNKNOW; //# - check.no-row-unknown
    }
}
