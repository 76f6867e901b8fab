@Component
public class LookThenWrite {
    @Value("${stock.dedupe_by}")
    private String dedupeBy;

    public void onMessage(MessageExt msg) {
        String key = dedupeBy.equals("message-id") ? msg.getMsgId() : msg.getKeys();
        if (unindexedRecordMapper.exists(key)) { //# dedupe stock.record-found stock.no-record
            return;
        }
        stockMapper.prepare(msg.getKeys());
        transactionTemplate.executeWithoutResult(status -> {
            unindexedRecordMapper.insert(key); //# insert-key
            stockMapper.deduct(msg.getKeys()); //# deduct - - commits
        });
    }
}
