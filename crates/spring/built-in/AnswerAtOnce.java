@Component
public class AnswerAtOnce {
    public LocalTransactionState executeLocalTransaction(Message msg, Object arg) {
        return COMMIT_MESSAGE; //# - end.commit-early
    }
}
