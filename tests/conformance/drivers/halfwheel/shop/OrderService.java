package halfwheel.shop;

import halfwheel.stage.Life;
import halfwheel.stage.Order;
import halfwheel.stage.Stage;
import halfwheel.stage.TwoWrites;
import halfwheel.stage.TwoWrites.Publisher;

/** One life of one instance of the order service, under each `publish`. */
final class OrderService {
    private final Shop shop;
    private final Life life;
    private final Publisher publisher;

    OrderService(Shop shop, Life life) throws Exception {
        this.shop = shop;
        this.life = life;
        publisher = shop.publishers == null ? null : shop.publishers.start(life);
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
        return switch (shop.scenario.text("publish")) {
            case "none" -> shop.book.place(life, order);
            case "outbox" -> shop.book.place(life, order,
                    transaction -> transaction.update("INSERT INTO outbox (order_id) VALUES (?)", order.id) == 1);
            case "2pc", "tcc" -> shop.coordinated.place(life, order);
            default -> new TwoWrites(shop.stage, shop.book, life, publisher).place(order);
        };
    }
}
