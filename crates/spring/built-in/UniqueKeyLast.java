@Component
public class UniqueKeyLast {
    @Value("${stock.dedupe_by}")
    private String dedupeBy;

    @Transactional
    public void onMessage(MessageExt msg) {
        String key = dedupeBy.equals("message-id") ? msg.getMsgId() : msg.getKeys();
        stockMapper.prepare(msg.getKeys());
        try {
            consumeRecordMapper.insert(key); //# dedupe - stock.duplicate-key
        } catch (DuplicateKeyException e) {
            return;
        }
        stockMapper.deduct(msg.getKeys()); //# deduct - - commits
    }
}
