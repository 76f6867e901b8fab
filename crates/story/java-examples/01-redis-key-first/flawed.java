public void onMessage(Order order) {
    String key = "seen:" + order.getId();
    boolean first = redisTemplate.opsForValue()
            .setIfAbsent(key, "1", Duration.ofMinutes(5));
    if (!first) {
        return;
    }
    stockMapper.deduct(order.getId());
}
