@Component
public class AlwaysCommit {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        log.info("Checked"); //# check
        return COMMIT_MESSAGE; //# - check.blind-commit
    }
}
