@Transactional
public void createOrder(Order order) {
    orderMapper.insert(order);
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                rocketMQTemplate.syncSend("ORDER_TOPIC", order);
            }
        });
}
