@Component
class StockListener {
    public void onMessage(Order order) {
        try {
            deductOnce(order.getId());
        } catch (DuplicateKeyException e) {
            log.info("Already deducted: {}", order.getId());
        }
    }

    @Transactional
    public void deductOnce(String orderId) {
        consumeRecordMapper.insert(orderId);
        stockMapper.deduct(orderId);
    }
}
