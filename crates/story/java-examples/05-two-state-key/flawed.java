public void onMessage(Order order) {
    String key = "state:" + order.getId();
    var redis = stringRedisTemplate.opsForValue();
    if (!redis.setIfAbsent(key, "BUSY", Duration.ofSeconds(30))) {
        if ("DONE".equals(redis.get(key))) {
            return;
        }
        throw new IllegalStateException("Still busy");
    }
    stockMapper.deduct(order.getId());
    redis.set(key, "DONE", Duration.ofDays(1));
}
