public void onMessage(Order order) {
    String key = "state:" + order.getId();
    var redis = stringRedisTemplate.opsForValue();
    if ("DONE".equals(redis.get(key))) {
        return;
    }
    try {
        transactionTemplate.executeWithoutResult(status -> {
            consumeRecordMapper.insert(order.getId());
            stockMapper.deduct(order.getId());
        });
    } catch (DuplicateKeyException e) {
        log.info("Already deducted: {}", order.getId());
    }
    redis.set(key, "DONE", Duration.ofDays(1));
}
