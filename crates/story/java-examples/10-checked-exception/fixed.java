@Transactional(rollbackFor = Exception.class)
public void onMessage(Order order) throws StockException {
    try {
        consumeRecordMapper.insert(order.getId());
        stockMapper.deduct(order.getId());
    } catch (DuplicateKeyException e) {
        log.info("Already deducted: {}", order.getId());
    } catch (DataAccessException e) {
        throw new StockException(e);
    }
}

static class StockException extends Exception {
    StockException(Throwable cause) {
        super(cause);
    }
}
