@Service
public class CancelIfUnpaid {
    public void onTimeout(String orderId) {
        orderMapper.updateStatus(orderId, "unpaid", "cancelled"); //# cancel-order
    }
}
