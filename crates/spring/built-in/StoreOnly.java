@Service
public class StoreOnly {
    @Transactional
    public void createOrder(Order order) {
        orderMapper.insert(order); //# insert-order
    } //# local-commit local.committed
}
