@Component
public class AlwaysUnknown {
    public LocalTransactionState checkLocalTransaction(MessageExt msg) {
        log.info("Checked"); //# check
        return UNKNOW; //# - check.blind-unknown
    }
}
