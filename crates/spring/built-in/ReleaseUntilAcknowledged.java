@Service
public class ReleaseUntilAcknowledged {
    public void afterCancel(String orderId) {
        stockClient.release(orderId); //# - release.sent
        releaseRepository.delete(orderId); //# mark-released
    }

    public void resendReleases() {
        for (String orderId : releaseRepository.selectPending()) {
            try {
                stockClient.release(orderId); //# - release.sent-again
                releaseRepository.delete(orderId); //# mark-released
            } catch (RuntimeException e) {
                log.warn("Still pending", e);
            }
        }
    }
}
