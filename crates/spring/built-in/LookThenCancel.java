@Service
public class LookThenCancel {
    public void onTimeout(String orderId) {
        Order order = orderMapper.selectById(orderId); //# read-status
        if (order != null && order.getStatus().equals("unpaid")) {
            orderMapper.updateStatus(orderId, "cancelled"); //# cancel-order
        }
    }
}
