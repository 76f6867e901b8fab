@Component
public class FenceRow {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        if (transactionLogMapper.insertIgnore(msg.getKeys(), "ABORTED") == 1) { //# check
            return ROLLBACK_MESSAGE; //# - check.fence-aborted
        }
        String state = transactionLogMapper.selectById(msg.getKeys()); //# - - - answered-already
        if (state == null) {
            return UNKNOW; //# - check.fence-unseen
        }
        if (state.equals("COMMITTED")) {
            return COMMIT_MESSAGE; //# - check.fence-committed
        }
        return ROLLBACK_MESSAGE; //# - check.fence-aborted
    }
}
