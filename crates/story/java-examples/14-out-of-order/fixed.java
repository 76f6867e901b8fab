private static final String TOPIC = "ORDER_TOPIC";
record Event(String orderId, int version, String status) {}

public void createOrder(Order order) {
    String id = order.getId();
    orderMapper.insert(order);
    rocketMQTemplate.syncSend(TOPIC, new Event(id, 1, "unpaid"));
    orderMapper.updateStatus(id, "unpaid", "paid");
    rocketMQTemplate.syncSend(TOPIC, new Event(id, 2, "paid"));
}

@Transactional
public void onMessage(Event event) {
    String id = event.orderId();
    receivedMapper.insertIgnore(id + ":" + event.status());
    Event last = viewMapper.selectForUpdate(id);
    if (last == null) {
        viewMapper.insert(id, event);
    } else if (event.version() > last.version()) {
        viewMapper.update(id, event);
    }
}

@Guarantee
public boolean staysPaid(String orderId) {
    Event last = viewMapper.selectById(orderId);
    return !receivedMapper.exists(orderId + ":paid")
            || last.status().equals("paid");
}
