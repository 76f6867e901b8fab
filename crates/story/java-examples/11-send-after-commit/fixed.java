public void createOrder(Order order) throws MQClientException {
    Message msg = new Message("ORDER_TOPIC", JSON.toJSONBytes(order));
    msg.setKeys(order.getId());
    producer.sendMessageInTransaction(msg, order);
}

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
