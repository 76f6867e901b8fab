public void createOrder(Order order) {
    transactionTemplate.executeWithoutResult(status -> {
        orderMapper.insert(order);
        outboxMapper.insert(order.getId(), "NEW");
    });
    send(order.getId());
}

@Scheduled(fixedDelay = 10_000)
public void sweep() {
    for (String orderId : outboxMapper.selectByValue("FAILED")) {
        send(orderId);
    }
}

private void send(String orderId) {
    Order order = orderMapper.selectById(orderId);
    try {
        rocketMQTemplate.syncSend("ORDER_TOPIC", order);
        outboxMapper.update(orderId, "SENT");
    } catch (MessagingException e) {
        outboxMapper.update(orderId, "FAILED");
    }
}
