@Transactional
public void onMessage(Order order) {
    try {
        stockLockMapper.insert(order.getId(), "LOCKED");
    } catch (DuplicateKeyException e) {
        return;
    }
    stockMapper.deduct(order.getId());
}

@Transactional
public void onRelease(String orderId) {
    String state = stockLockMapper.selectById(orderId);
    if (state == null) {
        stockLockMapper.insert(orderId, "RELEASED");
    } else if (state.equals("LOCKED")) {
        stockMapper.giveBack(orderId);
        stockLockMapper.update(orderId, "RELEASED");
    }
}
