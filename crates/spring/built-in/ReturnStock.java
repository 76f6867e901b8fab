@Service
public class ReturnStock {
    public void onRelease(String orderId) {
        stockMapper.giveBackOnce(orderId); //# return-stock
    }
}
