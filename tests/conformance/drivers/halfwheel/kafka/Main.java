package halfwheel.kafka;

import halfwheel.common.Job;
import org.apache.kafka.common.utils.AppInfoParser;

/** Plays call scripts on one KRaft node. The cases of a job agree on `protocol` and `abort_scan`. */
public final class Main {
    private static final int AT_ONCE = 6;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            Cluster cluster = new Cluster(job.firstScenario().table("kafka"));
            job.play("Kafka " + AppInfoParser.getVersion(), AT_ONCE, (index, scenario) -> new Calls(cluster, "case" + index + "-", scenario).play());
        });
    }
}
