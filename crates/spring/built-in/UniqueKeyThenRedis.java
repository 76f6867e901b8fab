@Component
public class UniqueKeyThenRedis {
    @Value("${stock.dedupe_by}")
    private String dedupeBy;
    @Value("${stock.redis_ttl}")
    private Duration ttl;
    @Value("${spring.application.name}")
    private String service;

    public void onMessage(MessageExt msg) {
        String key = dedupeBy.equals("message-id") ? msg.getMsgId() : msg.getKeys();
        try {
            if (redisTemplate.hasKey(service + ":" + key)) { //# read-cache stock.cache-hit - times-out
                return;
            }
        } catch (DataAccessException e) {
            log.warn("No cache", e);
        }
        try {
            transactionTemplate.executeWithoutResult(status -> {
                consumeRecordMapper.insert(key); //# dedupe - stock.duplicate-key
                stockMapper.deduct(msg.getKeys()); //# deduct - - commits
            });
        } catch (DuplicateKeyException e) {
            return;
        }
        try {
            redisTemplate.opsForValue().setIfAbsent(service + ":" + key, "1", ttl); //# write-cache stock.cached stock.cached times-out
        } catch (DataAccessException e) {
            log.warn("No cache", e);
        }
    }
}
