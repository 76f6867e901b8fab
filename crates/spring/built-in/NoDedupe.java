@Component
public class NoDedupe {
    public void onMessage(Order order) {
        stockMapper.deduct(order.getId()); //# deduct
    }
}
