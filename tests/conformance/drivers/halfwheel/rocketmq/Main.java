package halfwheel.rocketmq;

import com.google.gson.JsonParser;
import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.stage.Databases;
import halfwheel.stage.Start;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** Plays shop scenarios on RocketMQ. The same source runs on 4.x and 5.x. Each case has its own servers, but for the database. */
public final class Main {
    private static final long ALLOWED_LATENESS = 400;
    /** A commit, a check, a discard and a retry. Loading their classes takes enough to make a case late. */
    private static final String REHEARSAL = """
            {"rocketmq": {"check_interval": "500ms", "check_timeout": "100ms", "check_max": 2, "delay_levels": ["1s", "1s", "1s"]},
             "order": [{}, {"local": "throw"}],
             "fault": [{"kind": "drop", "message": "end"}, {"kind": "throw", "step": "deduct"}]}
            """;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            silenceLogs();
            configure();
            Databases databases = Databases.start(job.firstScenario());
            Table rehearsal = new Table(JsonParser.parseString(REHEARSAL).getAsJsonObject());
            new Shop(job.size(), rehearsal, Long.MAX_VALUE).play(databases, new Start(1));
            Start start = new Start(job.size());
            String versions = "RocketMQ " + version() + ", " + databases.orders().version;
            job.play(versions, job.size(), (index, scenario) -> new Shop(index, scenario, ALLOWED_LATENESS).play(databases, start));
        });
    }

    public static void silenceLogs() throws IOException {
        for (String name : new String[] {"logback.xml", "rmq.logback.xml"}) {
            Files.writeString(Path.of(name), "<configuration><root level=\"OFF\"/></configuration>");
        }
    }

    public static void configure() {
        System.setProperty(RemotingCommand.REMOTING_VERSION_KEY, Integer.toString(MQVersion.CURRENT_VERSION));
        System.setProperty("user.home", Path.of("").toAbsolutePath().toString());
        System.setProperty("tls.server.mode", "disabled");
        System.setProperty("rocketmq.client.logUseSlf4j", "true");
    }

    static boolean isVersion5() {
        return version().startsWith("5");
    }

    public static String version() {
        return MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION).substring(1).replace('_', '.');
    }
}
