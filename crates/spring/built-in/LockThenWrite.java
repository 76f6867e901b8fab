@Component
public class LockThenWrite {
    @Value("${stock.dedupe_by}")
    private String dedupeBy;

    @Transactional
    public void onMessage(MessageExt msg) {
        String key = dedupeBy.equals("message-id") ? msg.getMsgId() : msg.getKeys();
        if (consumeRecordMapper.selectForUpdate(key) != null) { //# dedupe stock.record-found stock.nothing-to-lock
            return;
        }
        stockMapper.prepare(msg.getKeys());
        try {
            consumeRecordMapper.insert(key); //# insert-key - stock.duplicate-key
        } catch (DuplicateKeyException e) {
            return;
        }
        stockMapper.deduct(msg.getKeys()); //# deduct - - commits
    }
}
