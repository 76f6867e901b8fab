@Service
public class SendInsideTransaction {
    @Transactional
    public void createOrder(Order order) {
        orderMapper.insert(order); //# insert-order
        messageSender.send(order); //# publish two-writes.out-early
    } //# local-commit local.committed
}
