package halfwheel.shop;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.stage.Postgres;
import java.util.concurrent.CountDownLatch;

/** Plays shop scenarios on PostgreSQL, RabbitMQ and Redis. Cases share the first two, and each has its own Redis. */
public final class Main {
    /** `rabbit` is null if no case of the job uses it. */
    record Servers(Postgres ordersDb, Postgres stockDb, RabbitMq rabbit) {}

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            boolean needsRabbit = job.scenarios().stream().anyMatch(Main::usesRabbit);
            Servers servers = new Servers(new Postgres(5432), new Postgres(5433), needsRabbit ? new RabbitMq() : null);
            CountDownLatch settingUp = new CountDownLatch(job.size());
            job.play(scenario -> versions(servers, scenario), job.size(), (index, scenario) -> new Shop(index, scenario, servers).play(settingUp));
        });
    }

    private static boolean usesRabbit(Table scenario) {
        return scenario.is("broker", "rabbitmq") || scenario.is("delay", "ttl-dlx");
    }

    private static String versions(Servers servers, Table scenario) {
        return (usesRabbit(scenario) ? servers.rabbit.version + ", " : "")
                + (Redis.isUsedBy(scenario) ? Redis.version + ", " : "")
                + servers.ordersDb.version;
    }
}
