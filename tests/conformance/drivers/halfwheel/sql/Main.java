package halfwheel.sql;

import halfwheel.common.Job;
import halfwheel.stage.SqlServer;
import halfwheel.stage.Start;

/** Plays scripts of SQL statements, in which a few sessions take turns on one table. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            SqlServer server = SqlServer.start(job.firstScenario(), 0);
            Start start = new Start(job.size());
            job.play(server.version, job.size(), (index, scenario) -> new Script(server, index, scenario).play(start));
        });
    }
}
