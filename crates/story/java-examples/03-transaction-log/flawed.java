public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    txLogMapper.insert(msg.getKeys());
    orderMapper.insert((Order) arg);
    return COMMIT_MESSAGE;
}

public LocalTransactionState checkLocalTransaction(MessageExt msg) {
    if (txLogMapper.exists(msg.getKeys())) {
        return COMMIT_MESSAGE;
    }
    return UNKNOW;
}
