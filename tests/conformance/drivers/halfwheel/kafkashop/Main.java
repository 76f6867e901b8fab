package halfwheel.kafkashop;

import halfwheel.common.Job;
import halfwheel.shop.Shop;
import halfwheel.stage.Databases;
import halfwheel.stage.Start;
import org.apache.kafka.common.utils.AppInfoParser;

/** Plays shop scenarios on Kafka. The cases of a job share a cluster, and agree on its size and on the faults of its brokers. */
public final class Main {
    private static final long ALLOWED_LATENESS = 1_000;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            Databases databases = Databases.start(job.firstScenario());
            Brokers brokers = new Brokers(job.firstScenario().table("kafka").number("replicas", 1));
            Start start = new Start(job.size());
            job.play("Kafka " + AppInfoParser.getVersion() + ", " + databases.orders().version, job.size(), (index, scenario) ->
                    new Shop(index, scenario, ALLOWED_LATENESS).play(start, databases, shop -> new OrderTopic(shop, brokers)));
        });
    }
}
