@Component
public class SendThenMark {
    @Value("${outbox.claim}")
    private boolean claims;
    @Value("${outbox.select}")
    private String select;

    public void relay() {
        for (String orderId : outboxRepository.selectDue()) {
            if (!forward(orderId) && select.equals("id-cursor")) {
                break;
            }
        }
    }

    private boolean forward(String orderId) {
        try {
            if (claims && !outboxRepository.claim(orderId)) { //# claim
                return false;
            }
            try {
                messageSender.send(orderId); //# relay-send
            } catch (MessagingException e) {
                outboxRepository.retryLater(orderId); //# - outbox.retry-later
                return false;
            }
            outboxRepository.markSent(orderId); //# mark-sent outbox.marked
            return true;
        } catch (DataAccessException e) {
            return false;
        }
    }
}
