public void onMessage(Order order) {
    String id = order.getId();
    RLock lock = redissonClient.getLock("lock:" + id);
    if (!lock.tryLock()) {
        throw new IllegalStateException("Locked");
    }
    try {
        transactionTemplate.executeWithoutResult(status -> {
            consumeRecordMapper.insert(id);
            stockMapper.deduct(id);
        });
    } catch (DuplicateKeyException e) {
        log.info("Already deducted: {}", id);
    } finally {
        lock.unlock();
    }
}
