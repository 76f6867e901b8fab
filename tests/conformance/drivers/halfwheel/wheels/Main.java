package halfwheel.wheels;

import halfwheel.common.Job;
import io.netty.util.Version;
import org.apache.kafka.common.utils.AppInfoParser;

/** Plays timer scenarios on Netty's HashedWheelTimer or Kafka's SystemTimer, on a virtual clock. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            if (job.firstScenario().table("wheel").is("type", "netty")) {
                NettyWheel.instrument();
                String version = Version.identify().get("netty-common").artifactVersion();
                job.play("Netty " + version, 1, (index, scenario) -> NettyWheel.play(scenario));
            } else {
                KafkaWheel.instrument();
                job.play("Kafka " + AppInfoParser.getVersion(), 1, (index, scenario) -> KafkaWheel.play(scenario));
            }
        });
    }
}
