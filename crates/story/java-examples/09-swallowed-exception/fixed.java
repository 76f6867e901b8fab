@Transactional
public void onMessage(Order order) {
    try {
        consumeRecordMapper.insert(order.getId());
        stockMapper.deduct(order.getId());
    } catch (DuplicateKeyException e) {
        log.info("Already deducted: {}", order.getId());
    } catch (RuntimeException e) {
        log.error("Cannot deduct: {}", order.getId(), e);
        throw e;
    }
}
