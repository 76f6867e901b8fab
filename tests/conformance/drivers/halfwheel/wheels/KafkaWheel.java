package halfwheel.wheels;

import halfwheel.common.Fields;
import halfwheel.common.Job;
import halfwheel.common.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import org.apache.kafka.common.utils.Timer;
import org.apache.kafka.server.util.timer.SystemTimer;
import org.apache.kafka.server.util.timer.TimerTask;

/** This thread is a reaper that is never late: it drains the due buckets every millisecond and after every input. */
final class KafkaWheel {
    private KafkaWheel() {}

    private static final class Task extends TimerTask {
        final Script script;
        final Table entry;
        final List<Object> placements = new ArrayList<>();
        final Map<String, Object> observed;

        Task(Script script, Table entry) {
            super(entry.millis("delay", 0));
            this.script = script;
            this.entry = entry;
            observed = Job.object("id", entry.text("id"), "fired_ms", null, "placements", placements);
        }

        @Override
        public void run() {
            observed.put("fired_ms", script.now);
        }
    }

    static void instrument() throws Exception {
        Instrument.load(Timer.class, "SystemTime", "");
        Instrument.load(TimerTask.class, "TimerTaskList", "add");
    }

    static Object play(Table scenario) throws Exception {
        Script script = new Script(scenario);
        SystemTimer timer = new SystemTimer("conformance", Script.tick(scenario), Script.buckets(scenario), 0);
        List<Task> tasks = scenario.tables("task").stream().map(entry -> new Task(script, entry)).toList();
        for (Task task : tasks) {
            script.plan(task.entry, () -> {
                timer.add(task);
                drain(timer, true);
            }, task::cancel);
        }
        script.begin((bucket, entry) -> {
            Fields.<Task>get(entry, "timerTask").placements.add(placement(timer, bucket, script.now));
        }, () -> {});
        while (!script.hasEnded()) {
            Script.sleep(1);
            drain(timer, false);
        }
        timer.close();
        return Job.object("tasks", tasks.stream().map(task -> task.observed).toList());
    }

    /** Tasks run on the timer's executor, so the clock must wait for that. */
    private static void drain(SystemTimer timer, boolean mayHaveFired) {
        try {
            if (timer.advanceClock(0) || mayHaveFired) {
                Fields.<ExecutorService>get(timer, "taskExecutor").submit(() -> {}).get();
            }
        } catch (InterruptedException | ExecutionException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static Object placement(SystemTimer timer, Object bucket, long now) {
        Object wheel = Fields.get(timer, "timingWheel");
        for (int level = 0; ; level++) {
            int index = Arrays.asList(Fields.<Object[]>get(wheel, "buckets")).indexOf(bucket);
            if (index >= 0) {
                return Job.object("at_ms", now, "level", level, "bucket", index);
            }
            wheel = Fields.get(wheel, "overflowWheel");
        }
    }
}
