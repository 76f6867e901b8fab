package halfwheel.wheels;

import halfwheel.common.Fields;
import halfwheel.common.Job;
import halfwheel.common.Table;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Everything happens on the timer's own worker: inputs arrive while it "sleeps", so there is no race. */
final class NettyWheel {
    private NettyWheel() {}

    private static final class Task implements TimerTask {
        final Script script;
        final Table entry;
        final Map<String, Object> observed;
        Timeout timeout;

        Task(Script script, Table entry) {
            this.script = script;
            this.entry = entry;
            observed = Job.object("id", entry.text("id"), "fired_ms", null, "bucket", null, "remaining_rounds", null);
        }

        @Override
        public void run(Timeout fired) {
            observed.put("fired_ms", script.now);
            Script.sleep(entry.millis("runs_for", 0));
        }
    }

    static void instrument() throws Exception {
        Instrument.load(Timer.class, "HashedWheelTimer$Worker", "");
        Instrument.load(Timer.class, "HashedWheelTimer$HashedWheelBucket", "addTimeout");
        Instrument.load(Timer.class, "HashedWheelTimer", "");
    }

    static Object play(Table scenario) throws Exception {
        Script script = new Script(scenario);
        HashedWheelTimer timer = new HashedWheelTimer(
                Executors.defaultThreadFactory(), Script.tick(scenario), TimeUnit.MILLISECONDS, Script.buckets(scenario), false);
        List<Task> tasks = scenario.tables("task").stream().map(entry -> new Task(script, entry)).toList();
        for (Task task : tasks) {
            script.plan(
                    task.entry,
                    () -> task.timeout = timer.newTimeout(task, task.entry.millis("delay", 0), TimeUnit.MILLISECONDS),
                    () -> task.timeout.cancel());
        }
        List<Object> buckets = Arrays.asList(Fields.<Object[]>get(timer, "wheel"));
        CompletableFuture<Void> ended = new CompletableFuture<>();
        script.begin((bucket, timeout) -> {
            Task task = (Task) ((Timeout) timeout).task();
            task.observed.put("bucket", buckets.indexOf(bucket));
            task.observed.put("remaining_rounds", Fields.get(timeout, "remainingRounds"));
        }, () -> {
            ended.complete(null);
            // The worker must never touch the clock again, since the next case will own it.
            new CompletableFuture<>().join();
        });
        timer.start();
        ended.get(1, TimeUnit.MINUTES);
        return Job.object("tasks", tasks.stream().map(task -> task.observed).toList());
    }
}
