package halfwheel.shop;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import halfwheel.common.Job;
import halfwheel.stage.Life;
import halfwheel.stage.Order;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** `delay = "ttl-dlx"`: queues that nobody consumes, whose expired messages are dead-lettered to the timeout service. */
final class ExpiringQueues {
    private final Shop shop;
    private final RabbitMq rabbit;
    private final String due;
    private final boolean isPerDelay;

    ExpiringQueues(Shop shop, RabbitMq rabbit) throws Exception {
        this.shop = shop;
        this.rabbit = rabbit;
        due = "timeouts-" + shop.index;
        isPerDelay = shop.scenario.table("timeouts").is("queues", "per-delay");
        shop.stage.addShared("delay-store", rabbit.server);
        // The queues that wait are of the same type, so that both types are seen to expire only at the head.
        String type = shop.scenario.table("timeouts").text("target", "classic");
        Amqp.declare(rabbit, due, type, null, Map.of());
        for (Order order : shop.stage.orders.values()) {
            Amqp.declare(rabbit, queueOf(order), type, due, isPerDelay ? Map.of("x-message-ttl", order.timeout) : Map.of());
        }
    }

    Timeouts.Mechanism start(Life life) throws Exception {
        Amqp.subscribe(shop, rabbit, life, Amqp.Subscription.plain(due), (order, id) -> shop.book.cancel(life, order));
        Amqp amqp = new Amqp(shop, rabbit, life, Channel::confirmSelect);
        return order -> shop.stage.step(life, "arm-timer", order.id, () -> {
            String ttl = isPerDelay ? null : "" + Math.max(0, order.due() - shop.stage.time.now());
            amqp.publish("", queueOf(order), new AMQP.BasicProperties.Builder().deliveryMode(2).expiration(ttl).build(), order, true);
        });
    }

    /** At a start, dead-lettering races with a quorum queue's election. If it comes first, the message is lost. */
    static void allowForLoss(Shop shop, Order order, Map<String, Object> observed) {
        boolean expiredWhileDown = shop.stage.faults.timedOutages().stream().anyMatch(fault -> fault.is("node", "delay-store")
                && fault.millis("at", 0) < order.due() && order.due() < fault.millis("at", 0) + fault.millis("for", 0));
        if (expiredWhileDown && shop.scenario.table("timeouts").is("target", "quorum") && order.cancelled != null) {
            Job.object("status", "unpaid", "fired_ms", List.of(), "cancelled_ms", null)
                    .forEach((key, lost) -> observed.put(key, Job.object("one_of", Arrays.asList(observed.get(key), lost))));
        }
    }

    private String queueOf(Order order) {
        return due + "-wait-" + (isPerDelay ? order.timeout : "any");
    }
}
