public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    transactionTemplate.executeWithoutResult(status -> {
        txLogMapper.insert(msg.getKeys(), "COMMITTED");
        orderMapper.insert((Order) arg);
    });
    return COMMIT_MESSAGE;
}

public LocalTransactionState checkLocalTransaction(MessageExt msg) {
    if (txLogMapper.exists(msg.getKeys())) {
        return COMMIT_MESSAGE;
    }
    String checks = msg.getProperty("TRANSACTION_CHECK_TIMES");
    if (Integer.parseInt(checks) < 3) {
        return UNKNOW;
    }
    return ROLLBACK_MESSAGE;
}
