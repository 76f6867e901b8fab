@Service
public class SendThenWrite {
    public void createOrder(Order order) {
        try {
            messageSender.send(order); //# publish
        } catch (MessagingException e) {
            log.warn("Not sent, so not stored", e); //# - two-writes.not-written
            return;
        }
        transactionTemplate.executeWithoutResult(status -> {
            orderMapper.insert(order); //# insert-order
        }); //# local-commit local.committed
    }
}
