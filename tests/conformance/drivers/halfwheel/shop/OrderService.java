package halfwheel.shop;

import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.StepFailed;

/** One life of one instance of the order service, under each `publish`. */
final class OrderService {
    private final Shop shop;
    private final Life life;
    private final StockQueue.Publisher publisher;

    OrderService(Shop shop, Life life) throws Exception {
        this.shop = shop;
        this.life = life;
        publisher = shop.queue == null ? null : shop.queue.new Publisher(life);
    }

    void place(Order order) throws Exception {
        Stage.succeeds(() -> {
            if (isCommitted(order) && shop.timeouts != null) {
                shop.timeouts.feed(order);
            }
        });
    }

    void resend(Order order) throws Exception {
        Stage.succeeds(() -> publisher.send(order));
    }

    private boolean isCommitted(Order order) throws Exception {
        switch (shop.scenario.text("publish")) {
            case "none":
                return shop.book.place(life, order);
            case "send-then-write":
                publish(order);
                return shop.book.place(life, order);
            case "write-then-send":
                return shop.book.place(life, order) && publish(order);
            case "send-inside-transaction":
                return shop.book.place(life, order, transaction -> publish(order));
            case "outbox":
                return shop.book.place(life, order, transaction -> transaction.update("INSERT INTO outbox (order_id) VALUES (?)", order.id) == 1);
            case "2pc":
                return shop.twoPhaseCommit.place(life, order);
            default:
                throw new IllegalArgumentException("no driver for publish = " + shop.scenario.text("publish"));
        }
    }

    /** Returns true or throws. */
    private boolean publish(Order order) throws Exception {
        return shop.stage.ask(life, "publish", order.id, () -> {
            for (int retries = shop.scenario.table("orders").number("send_retries", 0); retries >= 0; retries--) {
                if (Stage.succeeds(() -> publisher.send(order))) {
                    return true;
                }
            }
            throw new StepFailed();
        });
    }
}
