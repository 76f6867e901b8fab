@Component
public class RedisFirst {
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
            stockMapper.deduct(msg.getKeys()); //# deduct
        } catch (RuntimeException e) {
            if (deletesOnError) {
                redisTemplate.delete(service + ":" + key); //# delete-key stock.key-deleted stock.key-deleted
            }
            throw e;
        }
    }
}
