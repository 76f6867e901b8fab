@Component
public class ForwardChange {
    public void onOutboxInsert(String orderId) throws InterruptedException {
        while (true) {
            try {
                messageSender.send(orderId); //# relay-send
                return;
            } catch (MessagingException e) {
                Thread.sleep(1000);
            }
        }
    }
}
