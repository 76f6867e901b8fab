public void onMessage(Order order) {
    String id = order.getId();
    boolean locked = redisTemplate.opsForValue()
            .setIfAbsent("lock:" + id, "1", Duration.ofSeconds(1));
    if (!locked) {
        throw new IllegalStateException("Locked");
    }
    try {
        if (stockMapper.deducted(id) == 0) {
            stockMapper.deduct(id);
        }
    } finally {
        redisTemplate.delete("lock:" + id);
    }
}
