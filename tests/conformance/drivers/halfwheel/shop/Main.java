package halfwheel.shop;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.stage.Databases;
import halfwheel.stage.Start;

/** Plays shop scenarios on a database, RabbitMQ and Redis. Cases share the first two, and each has its own Redis. */
public final class Main {
    private static final long ALLOWED_LATENESS = 200;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            Databases databases = Databases.start(job.firstScenario());
            RabbitMq rabbit = job.scenarios().stream().anyMatch(Main::usesRabbit) ? new RabbitMq(job.firstScenario()) : null;
            Start start = new Start(job.size());
            job.play(scenario -> versions(databases, rabbit, scenario), job.size(),
                    (index, scenario) -> new Shop(index, scenario, ALLOWED_LATENESS).play(start, databases, shop -> add(rabbit, shop)));
        });
    }

    private static void add(RabbitMq rabbit, Shop shop) throws Exception {
        if (shop.scenario.is("broker", "rabbitmq")) {
            shop.publishers = new StockQueue(shop, rabbit)::publisher;
        }
        if (shop.scenario.is("delay", "ttl-dlx")) {
            shop.timers = new ExpiringQueues(shop, rabbit)::start;
        } else if (shop.scenario.is("delay", "delay-plugin")) {
            shop.timers = new DelayedExchange(shop, rabbit)::start;
        }
    }

    private static boolean usesRabbit(Table scenario) {
        return scenario.is("broker", "rabbitmq") || scenario.is("delay", "ttl-dlx") || scenario.is("delay", "delay-plugin");
    }

    private static String versions(Databases databases, RabbitMq rabbit, Table scenario) {
        return (usesRabbit(scenario) ? rabbit.version + ", " : "")
                + (Redis.isUsedBy(scenario) ? Redis.version + ", " : "")
                + databases.orders().version;
    }
}
