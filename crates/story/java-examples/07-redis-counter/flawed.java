private static final int UNITS = 10;

public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    var redis = stringRedisTemplate.opsForValue();
    redis.setIfAbsent("left", String.valueOf(UNITS));
    if (redis.decrement("left") < 0) {
        redis.increment("left");
        return ROLLBACK_MESSAGE;
    }
    return transactionTemplate.execute(status -> {
        saleMapper.insert(msg.getKeys(), "SOLD");
        orderMapper.insert((Order) arg);
        return COMMIT_MESSAGE;
    });
}

@Guarantee
public boolean noUnitLeaks(String orderId) {
    String left = stringRedisTemplate.opsForValue().get("left");
    int sold = saleMapper.selectByValue("SOLD").size();
    return left == null || Integer.parseInt(left) + sold == UNITS;
}
