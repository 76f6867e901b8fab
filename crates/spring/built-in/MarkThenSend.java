@Component
public class MarkThenSend {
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
            outboxRepository.markSent(orderId); //# mark-sent outbox.marked-early
            messageSender.send(orderId); //# relay-send
            return true;
        } catch (MessagingException e) {
            log.error("Marked, but not sent", e); //# - outbox.too-late
            return false;
        } catch (DataAccessException e) {
            return false;
        }
    }
}
