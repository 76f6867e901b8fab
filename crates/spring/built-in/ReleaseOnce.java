@Service
public class ReleaseOnce {
    public void afterCancel(String orderId) {
        stockClient.releaseOneWay(orderId); //# - release.sent-once
    }
}
