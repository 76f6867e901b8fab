@Transactional
public void onMessage(Order order) {
    try {
        consumeRecordMapper.insert(order.getId());
    } catch (DuplicateKeyException e) {
        return;
    }
    try {
        stockMapper.deduct(order.getId());
    } catch (RuntimeException e) {
        log.error("Cannot deduct: {}", order.getId(), e);
    }
}
