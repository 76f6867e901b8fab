@Transactional
public void onMessage(Order order) {
    try {
        consumeRecordMapper.insert(order.getId());
    } catch (DuplicateKeyException e) {
        return;
    }
    stockMapper.deduct(order.getId());
}
