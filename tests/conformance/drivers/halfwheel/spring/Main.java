package halfwheel.spring;

import com.google.gson.JsonParser;
import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.rocketmq.SharedBroker;
import halfwheel.spring.Shop.Servers;
import halfwheel.stage.SqlServer;
import halfwheel.stage.Start;
import java.util.List;
import org.springframework.core.SpringVersion;

/** Compiles each scenario's Java with javac, and runs it under Spring on RocketMQ, MySQL and Redis. */
public final class Main {
    private static final long ALLOWED_LATENESS = 1_500;
    /** A check, a retry and a call to each store. Loading their classes takes enough to make a case late. */
    private static final String REHEARSAL = """
            {"rocketmq": {"check_interval": "500ms", "check_timeout": "100ms", "delay_levels": ["1s"]},
             "stock": {"dedupe": "unique-key-then-redis"},
             "order": [{}],
             "fault": [{"kind": "drop", "message": "end"}, {"kind": "throw", "step": "deduct"}]}
            """;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            halfwheel.rocketmq.Main.silenceLogs();
            halfwheel.rocketmq.Main.configure();
            SqlServer mysql = SqlServer.start(job.firstScenario(), 0);
            Table rehearsal = new Table(JsonParser.parseString(REHEARSAL).getAsJsonObject());
            Servers own = new Servers(mysql, new SharedBroker(0, List.of(rehearsal)), 0);
            new Shop(0, rehearsal, Long.MAX_VALUE).play(own, new Start(1), new Start(1));
            Servers shared = new Servers(mysql, new SharedBroker(1, job.scenarios()), 1);
            Start loaded = new Start(job.size());
            Start start = new Start(job.size());
            job.play(versions(mysql), job.size(), (index, scenario) -> new Shop(index, scenario, ALLOWED_LATENESS).play(shared, loaded, start));
        });
    }

    private static String versions(SqlServer mysql) {
        return String.join(", ", "Java " + Runtime.version().feature(), "Spring " + SpringVersion.getVersion(),
                "RocketMQ " + halfwheel.rocketmq.Main.version(), mysql.version, Stores.redisVersion);
    }
}
