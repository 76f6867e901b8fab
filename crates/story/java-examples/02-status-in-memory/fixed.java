public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    orderMapper.insert((Order) arg);
    return COMMIT_MESSAGE;
}

public LocalTransactionState checkLocalTransaction(MessageExt msg) {
    if (orderMapper.exists(msg.getKeys())) {
        return COMMIT_MESSAGE;
    }
    return UNKNOW;
}
