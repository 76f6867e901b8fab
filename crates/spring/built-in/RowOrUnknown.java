@Component
public class RowOrUnknown {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        if (orderMapper.exists(msg.getKeys())) { //# check
            return COMMIT_MESSAGE; //# - check.row-found
        }
        return UNKNOW; //# - check.no-row-unknown
    }
}
