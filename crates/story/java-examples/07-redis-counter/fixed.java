private static final int UNITS = 10;

public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    counterMapper.insertIgnore("left", UNITS);
    return transactionTemplate.execute(status -> {
        int left = counterMapper.selectForUpdate("left");
        if (left == 0) {
            return ROLLBACK_MESSAGE;
        }
        counterMapper.update("left", left - 1);
        saleMapper.insert(msg.getKeys(), "SOLD");
        orderMapper.insert((Order) arg);
        return COMMIT_MESSAGE;
    });
}

@Guarantee
public boolean noUnitLeaks(String orderId) {
    Integer left = counterMapper.selectById("left");
    int sold = saleMapper.selectByValue("SOLD").size();
    return left == null || left + sold == UNITS;
}
