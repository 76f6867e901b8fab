@Component
public class RedisThenUniqueKey {
    @Value("${stock.dedupe_by}")
    private String dedupeBy;
    @Value("${stock.redis_ttl}")
    private Duration ttl;
    @Value("${spring.application.name}")
    private String service;
    @Value("${stock.delete_on_error}")
    private boolean deletesOnError;

    public void onMessage(MessageExt msg) {
        String key = dedupeBy.equals("message-id") ? msg.getMsgId() : msg.getKeys();
        if (!redisTemplate.opsForValue().setIfAbsent(service + ":" + key, "1", ttl)) { //# dedupe stock.key-set stock.key-in-redis
            return;
        }
        try {
            transactionTemplate.executeWithoutResult(status -> {
                consumeRecordMapper.insert(key); //# insert-key - stock.duplicate-key
                stockMapper.deduct(msg.getKeys()); //# deduct - - commits
            });
        } catch (DuplicateKeyException e) {
            return;
        } catch (RuntimeException e) {
            if (deletesOnError) {
                redisTemplate.delete(service + ":" + key); //# delete-key stock.key-deleted stock.key-deleted
            }
            throw e;
        }
    }
}
