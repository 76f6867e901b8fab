public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    transactionTemplate.executeWithoutResult(status -> {
        txLogMapper.insert(msg.getKeys(), "COMMITTED");
        orderMapper.insert((Order) arg);
    });
    return COMMIT_MESSAGE;
}

public LocalTransactionState checkLocalTransaction(MessageExt msg) {
    String state = txLogMapper.selectById(msg.getKeys());
    if (state != null) {
        return state.equals("COMMITTED")
                ? COMMIT_MESSAGE : ROLLBACK_MESSAGE;
    }
    String checks = msg.getProperty("TRANSACTION_CHECK_TIMES");
    if (Integer.parseInt(checks) < 3) {
        return UNKNOW;
    }
    txLogMapper.insert(msg.getKeys(), "ABORTED");
    return ROLLBACK_MESSAGE;
}
