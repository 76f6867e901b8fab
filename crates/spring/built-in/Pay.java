@Service
public class Pay {
    @Transactional
    public void onPayment(String orderId) {
        if (orderMapper.updateStatus(orderId, "unpaid", "paid") == 0) { //# - - - commits
            log.warn("Too late: {} is due a refund", orderId);
        }
    }
}
