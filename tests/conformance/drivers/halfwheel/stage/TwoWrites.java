package halfwheel.stage;

/** The designs that write to the database and send an ordinary message, whichever broker takes it. */
public record TwoWrites(Stage stage, OrderBook book, Life life, Publisher publisher) {
    public interface Publisher {
        /** Builds a new message and sends it. Throws {@link StepFailed} if the client does. */
        void send(Order order) throws Exception;
    }

    /** Returns whether the order was committed and its message sent. */
    public boolean place(Order order) throws Exception {
        try {
            return switch (stage.scenario.text("publish")) {
                case "send-then-write" -> publish(order) && book.place(life, order);
                case "write-then-send" -> book.place(life, order) && publish(order);
                case "send-inside-transaction" -> book.place(life, order, transaction -> publish(order));
                default -> throw new IllegalArgumentException("no driver for publish = " + stage.scenario.text("publish"));
            };
        } finally {
            if (!life.isOver()) {
                order.answered = stage.time.mark();
            }
        }
    }

    /** Returns true or throws. */
    private boolean publish(Order order) throws Exception {
        return stage.ask(life, "publish", order.id, () -> {
            for (int retries = stage.scenario.table("orders").number("send_retries", 0); retries >= 0; retries--) {
                if (Stage.succeeds(() -> publisher.send(order))) {
                    return true;
                }
            }
            throw new StepFailed();
        });
    }
}
