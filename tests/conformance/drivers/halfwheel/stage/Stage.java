package halfwheel.stage;

import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.common.Wait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** What every shop has, whichever broker it uses: its orders, its clock, and nodes and steps for faults to strike. */
public final class Stage {
    private static final long STAGGER = 310;
    private static final long THREAD_STARTS = 200;

    public interface Node {
        /** Applies a fault of this kind, and arranges its end at `back`, if there is one. */
        void fail(String kind, Optional<Long> back) throws Exception;
    }

    public interface Starter<T> {
        T start(Life life) throws Exception;
    }

    public interface Placer<T> {
        void place(T service, Order order) throws Exception;
    }

    /** An instance of a service, across its lives. */
    public final class Instance<T> implements Node {
        private final String name;
        private final int number;
        private final Starter<T> starter;
        private volatile Life life;
        private volatile T running;

        private Instance(String name, int number, Starter<T> starter) throws Exception {
            this.name = name;
            this.number = number;
            this.starter = starter;
            start();
        }

        private void start() throws Exception {
            Life next = new Life(name, number);
            running = starter.start(next);
            life = next;
        }

        @Override
        public void fail(String kind, Optional<Long> back) throws Exception {
            back.ifPresent(at -> time.at(at, this::start));
            if (kind.equals("power-loss")) {
                life.silence();
            }
            life.end();
        }
    }

    public final int index;
    public final Table scenario;
    public final Faults faults;
    public final Map<String, Order> orders;
    public final Timeline time;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private boolean isInStepWithOthers;

    public Stage(int index, Table scenario, long allowedLateness) {
        this.index = index;
        this.scenario = scenario;
        faults = new Faults(scenario);
        orders = Order.all(scenario);
        time = new Timeline(allowedLateness);
    }

    public static <T> Optional<T> firstUp(List<Instance<T>> instances) {
        return instances.stream().filter(instance -> !instance.life.isOver()).map(instance -> instance.running).findFirst();
    }

    public void add(String name, Node node) {
        nodes.put(name, node);
    }

    /** A case that leaves the faults to the first is void if the server does not come back. */
    public void addShared(String name, Server server) {
        addShared(name, server.node(time));
        if (index > 0 && faults.names(name)) {
            add(name, (kind, back) -> back.ifPresent(at -> time.at(at, () -> {
                Wait.until("the server's restart", server::isUp);
                time.requirePunctual("a server's restart", time.now() - at);
            })));
        }
    }

    /** A server that the job's cases share. They have the same faults of it, and the first case applies them for all. */
    public void addShared(String name, Node server) {
        if (faults.names(name)) {
            isInStepWithOthers = true;
            add(name, index == 0 ? server : (kind, back) -> back.ifPresent(at -> time.at(at, () -> {})));
        }
    }

    /** Starts `name`, `name-2` and so on. */
    public <T> List<Instance<T>> start(String name, int count, Starter<T> starter) throws Exception {
        List<Instance<T>> instances = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            String node = number == 0 ? name : name + "-" + (number + 1);
            instances.add(new Instance<>(node, number, starter));
            add(node, instances.get(number));
        }
        return instances;
    }

    /** The cases are staggered so that they do not all act at once, unless they must meet the same fault or the same clock. */
    public void setUpAndBegin(Start start, Timeline.Work setUp) throws Exception {
        long wallClock = start.after(setUp);
        if (scenario.is("delay", "deliver-after")) {
            // Pulsar rounds due times down to a multiple of 512 ms of the wall clock, which reads 0 at a scenario's start.
            time.beginAt((wallClock / 512 + 1) * 512);
        } else {
            time.beginAt(wallClock + (isInStepWithOthers || scenario.is("delay", "timer-message") ? 0 : index * STAGGER));
        }
        for (Table fault : faults.timedOutages()) {
            time.at(fault.millis("at", 0), () -> fail(fault, fault.millis("at", 0)));
        }
    }

    /** The first instance that is up takes each order. */
    public <T> void schedulePlacing(List<Instance<T>> instances, Placer<T> placer) {
        List<Order> unplaced = orders.values().stream().sorted(Comparator.comparingLong(order -> order.at)).toList();
        time.at(0, () -> {
            for (Order order : unplaced) {
                // A thread for each order from the start would be thousands.
                time.sleepUntil(order.at - THREAD_STARTS);
                time.at(order.at, () -> {
                    Optional<T> service = firstUp(instances);
                    if (service.isPresent()) {
                        placer.place(service.get(), order);
                    }
                });
            }
        });
    }

    /** Runs a step that faults can name: it may be slow, may throw without effect, and may be followed by a crash. */
    public void step(Life life, String name, String order, Timeline.Work work) throws Exception {
        life.check();
        boolean fails = faults.strike("throw", "step", name, order, life.node).isPresent();
        long slowness = faults.slowness(name, order, life.node);
        time.during(() -> time.sleep(slowness));
        life.check();
        if (fails) {
            throw new StepFailed();
        }
        try {
            time.during(work);
        } catch (SQLException failure) {
            throw SqlServer.lockFailure(failure) == null ? failure : new StepFailed();
        }
        after(life, name, order);
    }

    /** A step with an answer. */
    public <T> T ask(Life life, String name, String order, Callable<T> question) throws Exception {
        AtomicReference<T> answer = new AtomicReference<>();
        step(life, name, order, () -> answer.set(question.call()));
        return answer.get();
    }

    /** False if a fault made the work fail. Any other failure is the driver's own, and is thrown on. */
    public static boolean succeeds(Timeline.Work work) throws Exception {
        try {
            work.run();
            return true;
        } catch (StepFailed scripted) {
            return false;
        }
    }

    /** For a listener's thread. False if the work failed, or if its service has crashed and so is past answering. */
    public boolean listen(Life life, Timeline.Work work) {
        boolean[] isDone = {false};
        time.watch(() -> {
            life.check();
            isDone[0] = succeeds(work);
        });
        return isDone[0];
    }

    /** At a fixed rate from the service's start. A tick that falls while the last is still at work is skipped. */
    public void every(Life life, long period, Timeline.Work work) {
        long start = time.hasBegun() ? time.now() : 0;
        time.background(() -> {
            for (long next = start + period; ; next += ((time.now() - next) / period + 1) * period) {
                time.sleepUntil(next);
                life.check();
                succeeds(work);
            }
        });
    }

    public void after(Life life, String stepOrMessage, String order) throws Exception {
        Optional<Table> fault = faults.strike("crash", "after", stepOrMessage, order, life.node);
        if (fault.isPresent()) {
            fail(fault.get(), time.now());
        }
        life.check();
    }

    /** Ends every service for good. */
    public void close() throws Exception {
        for (Node node : nodes.values()) {
            if (node instanceof Instance) {
                node.fail("crash", Optional.empty());
            }
        }
    }

    private void fail(Table fault, long at) throws Exception {
        nodes.get(fault.text("node")).fail(fault.text("kind"), fault.has("for") ? Optional.of(at + fault.millis("for", 0)) : Optional.empty());
    }
}
