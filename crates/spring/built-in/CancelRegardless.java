@Service
public class CancelRegardless {
    public void onTimeout(String orderId) {
        orderMapper.updateStatus(orderId, "cancelled"); //# cancel-order
    }
}
