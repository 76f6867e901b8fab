@Component
public class AlwaysRollback {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        log.info("Checked"); //# check
        return ROLLBACK_MESSAGE; //# - check.blind-rollback
    }
}
