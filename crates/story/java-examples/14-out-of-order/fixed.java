public void createOrder(Order order) throws Exception {
    orderMapper.insert(order);
    publish(order.getId(), "unpaid");
    orderMapper.updateStatus(order.getId(), "unpaid", "paid");
    publish(order.getId(), "paid");
}

private void publish(String id, String status) throws Exception {
    byte[] body = id.getBytes(StandardCharsets.UTF_8);
    producer.send(new Message("ORDER_TOPIC", status, id, body));
}

public void onMessage(MessageExt msg) {
    String id = msg.getKeys();
    String status = msg.getTags();
    if (viewMapper.insertIgnore(id, status) == 0) {
        viewMapper.update(id, "unpaid", status);
    }
    handledMapper.insertIgnore(id + ":" + status);
}

@Guarantee
public boolean staysPaid(String orderId) {
    return !handledMapper.exists(orderId + ":paid")
            || "paid".equals(viewMapper.selectById(orderId));
}
