private final Map<String, LocalTransactionState> states =
        new ConcurrentHashMap<>();

public LocalTransactionState executeLocalTransaction(
        Message msg, Object arg) {
    orderMapper.insert((Order) arg);
    states.put(msg.getKeys(), COMMIT_MESSAGE);
    return COMMIT_MESSAGE;
}

public LocalTransactionState checkLocalTransaction(MessageExt msg) {
    return states.getOrDefault(msg.getKeys(), UNKNOW);
}
