@Service
public class WriteThenSend {
    public void createOrder(Order order) {
        transactionTemplate.executeWithoutResult(status -> {
            orderMapper.insert(order); //# insert-order
        }); //# local-commit local.committed
        try {
            messageSender.send(order); //# publish
        } catch (MessagingException e) {
            log.error("Stored, but not sent", e); //# - two-writes.not-sent
        }
    }
}
