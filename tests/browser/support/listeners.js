// Java as a reader would paste or type it.

export const REDIS_FIRST = `public void onMessage(Order order) {
    // 先写 Redis，防止重复消费
    String key = "done:" + order.getId();
    if (!redisTemplate.opsForValue().setIfAbsent(key, "1", 1, TimeUnit.DAYS)) {
        return;
    }
    stockMapper.deduct(order.getId());
}
`;

export const UNIQUE_KEY = `@Transactional
public void onMessage(Order order) {
try {
seenMapper.insert(order.getId());
} catch (DuplicateKeyException e) {
return;
}
stockMapper.deduct(order.getId());
}`;

/** Forty lines with imports, annotations and beans of its own. It is idempotent, so a search has to try everything. */
export const TUTORIAL = `package com.example.stock;

import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Component;

@Slf4j
@Component
@RocketMQMessageListener(topic = "order-topic", consumerGroup = "stock-group")
public class OrderListener implements RocketMQListener<MessageExt> {
    private static final String PREFIX = "order:consumed:";

    @Autowired
    private StringRedisTemplate stringRedisTemplate;
    @Autowired
    private TransactionTemplate transactionTemplate;
    @Autowired
    private InventoryService inventoryService;
    @Autowired
    private ConsumeLogDao consumeLogDao;

    @Override
    public void onMessage(MessageExt message) {
        String body = new String(message.getBody(), StandardCharsets.UTF_8);
        Order order = JSON.parseObject(body, Order.class);
        String key = PREFIX + order.getId();
        if (Boolean.TRUE.equals(stringRedisTemplate.hasKey(key))) {
            log.info("重复消息：{}", order.getId());
            return;
        }
        try {
            transactionTemplate.executeWithoutResult(status -> {
                consumeLogDao.save(order.getId());
                inventoryService.reduce(order.getId());
            });
        } catch (DuplicateKeyException e) {
            log.warn("已经消费过：{}", order.getId());
        }
        stringRedisTemplate.opsForValue().set(key, "1", 1, TimeUnit.DAYS);
    }
}
`;
