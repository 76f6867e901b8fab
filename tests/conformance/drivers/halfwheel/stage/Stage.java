package halfwheel.stage;

import halfwheel.common.Table;
import halfwheel.common.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** What every shop has, whichever broker it uses: its orders, its clock, and nodes and steps for faults to strike. */
public final class Stage {
    private static final long STAGGER = 310;

    public interface Node {
        /** Also arranges the restart, at `back`, if there is one. */
        void crash(Optional<Long> back) throws Exception;
    }

    public interface Starter<T> {
        T start(Life life) throws Exception;
    }

    public interface Placer<T> {
        void place(T service, Order order) throws Exception;
    }

    /** An instance of a service, across its lives. */
    public final class Instance<T> implements Node {
        private final Starter<T> starter;
        private volatile Life life;
        private volatile T running;

        private Instance(Starter<T> starter) throws Exception {
            this.starter = starter;
            start();
        }

        private void start() throws Exception {
            Life next = new Life();
            running = starter.start(next);
            life = next;
        }

        @Override
        public void crash(Optional<Long> back) throws Exception {
            back.ifPresent(at -> time.at(at, this::start));
            life.end();
        }
    }

    public final Table scenario;
    public final Faults faults;
    public final Map<String, Order> orders;
    public final Timeline time;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();

    public Stage(Table scenario, long allowedLateness) {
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

    /** A server is a node only if a fault names it: otherwise other cases may be using it. */
    public void add(String name, Server server) {
        if (faults.names(name)) {
            add(name, server.node(time));
        }
    }

    /** Starts `name`, `name-2` and so on. */
    public <T> List<Instance<T>> start(String name, int count, Starter<T> starter) throws Exception {
        List<Instance<T>> instances = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            instances.add(new Instance<>(starter));
            add(number == 1 ? name : name + "-" + number, instances.get(number - 1));
        }
        return instances;
    }

    /**
     * Time 0 comes when every case of the job is set up, since setting up takes enough to make a running case late.
     * The cases are staggered so that they do not all act at once, but RocketMQ's timers round to the wall clock's seconds.
     */
    public void setUpAndBegin(int index, CountDownLatch settingUp, Timeline.Work setUp) throws Exception {
        try {
            setUp.run();
        } finally {
            settingUp.countDown();
        }
        settingUp.await();
        time.beginSoon(scenario.is("delay", "timer-message") ? 0 : index * STAGGER);
        for (Table fault : faults.timedCrashes()) {
            time.at(fault.millis("at", 0), () -> crash(fault, fault.millis("at", 0)));
        }
    }

    /** The first instance that is up takes each order. */
    public <T> void schedulePlacing(List<Instance<T>> instances, Placer<T> placer) {
        for (Order order : orders.values()) {
            time.at(order.at, () -> {
                Optional<T> service = firstUp(instances);
                if (service.isPresent()) {
                    placer.place(service.get(), order);
                }
            });
        }
    }

    /** Runs a step that faults can name: it may be slow, may throw without effect, and may be followed by a crash. */
    public void step(Life life, String name, String order, Timeline.Work work) throws Exception {
        life.check();
        boolean fails = faults.strike("throw", "step", name, order).isPresent();
        long slowness = faults.slowness(name, order);
        time.during(() -> time.sleep(slowness));
        life.check();
        if (fails) {
            throw new StepFailed();
        }
        work.run();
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
        Optional<Table> fault = faults.strike("crash", "after", stepOrMessage, order);
        if (fault.isPresent()) {
            crash(fault.get(), time.now());
        }
        life.check();
    }

    /** Ends every service for good. */
    public void close() throws Exception {
        for (Node node : nodes.values()) {
            node.crash(Optional.empty());
        }
    }

    private void crash(Table fault, long at) throws Exception {
        nodes.get(fault.text("node")).crash(fault.has("for") ? Optional.of(at + fault.millis("for", 0)) : Optional.empty());
    }
}
