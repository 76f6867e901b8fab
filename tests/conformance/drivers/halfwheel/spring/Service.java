package halfwheel.spring;

import com.google.gson.Gson;
import halfwheel.common.Crashed;
import halfwheel.common.Job;
import halfwheel.common.Rpc;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Faults;
import halfwheel.stage.Order;
import halfwheel.stage.Server;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * The order or the stock service through its crashes. Every life is loaded before time 0, since loading takes seconds.
 * One that is to crash has a JVM of its own, and the last runs in the driver's.
 */
final class Service {
    /** What the services of one case share. */
    record Surroundings(Timeline time, Faults faults, Program program, Map<String, Order> orders) {}

    private final String name;
    private final Surroundings around;
    private final Queue<Life> lives = new ConcurrentLinkedQueue<>();
    private final Set<String> begun = ConcurrentHashMap.newKeySet();
    private volatile Life current;

    /** `plan` is what an {@link Application} needs to know. */
    Service(String name, Table scenario, Map<String, Object> plan, Surroundings around) throws Exception {
        this.name = name;
        this.around = around;
        long crashes = scenario.tables("fault").stream().filter(fault -> fault.is("kind", "crash") && fault.is("node", name)).count();
        for (long left = crashes; left >= 0; left--) {
            lives.add(new Life(plan, left > 0));
        }
        for (Life life : lives) {
            life.port.get(5, TimeUnit.MINUTES);
        }
    }

    /** Throws {@link Crashed} if the service is down, or is killed before it answers. */
    Table call(String what, String order) {
        Life life = current;
        if (life.isDead) {
            throw new Crashed();
        }
        try {
            return Rpc.call(life.port.join(), "what", what, "order", order);
        } catch (UncheckedIOException failure) {
            if (life.isDead) {
                throw new Crashed();
            }
            throw failure;
        }
    }

    void connectNextLife() {
        current = lives.remove();
        call("connect", "");
    }

    private final class Life {
        final CompletableFuture<Integer> port = new CompletableFuture<>();
        volatile boolean isDead;
        private Process process;

        Life(Map<String, Object> common, boolean isKilled) throws Exception {
            Map<String, Object> plan = new LinkedHashMap<>(common);
            plan.putAll(Job.object("service", name, "driver_port", Rpc.serve(this::handle)));
            var json = new Gson().toJsonTree(plan).getAsJsonObject();
            if (isKilled) {
                process = Server.java("-Xms64m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", Application.class.getName(), json.toString()).inheritIO().start();
                process.onExit().thenRun(() -> port.completeExceptionally(new IllegalStateException(name + " did not load")));
            } else {
                Application.load(new Table(json));
            }
        }

        private Map<String, Object> handle(Table request) throws Exception {
            String order = request.text("order");
            switch (request.text("what")) {
                case "loaded" -> port.complete(request.number("port", 0));
                case "delivered" -> noteDelivery(around.orders().get(order), request.json().get("stored").getAsLong());
                case "before" -> {
                    return Job.object("fails", before(around.program().stepOf(request), order));
                }
                case "after" -> after(around.program().stepOf(request), order);
                default -> throw new IllegalArgumentException(request.toString());
            }
            return Job.object();
        }

        /** For an order's first delivery a pull is waiting and a thread is free, so only the machine can make it late. */
        private void noteDelivery(Order order, long stored) {
            if (order.deliveries.isEmpty()) {
                around.time().requireQuick("a pull", stored);
            }
            order.deliveries.add(around.time().mark());
        }

        /** Holds a slow call, and returns whether the call is to throw. */
        private boolean before(String step, String order) throws Exception {
            if (around.orders().containsKey(order) && begun.add(order) && name.equals("orders")) {
                around.time().requirePunctual("an order's first call", around.time().now() - around.orders().get(order).at);
            }
            long slowness = around.faults().slowness(step, order, name);
            boolean fails = around.faults().strike("throw", "step", step, order, name).isPresent();
            if (slowness > 0) {
                around.time().during(() -> around.time().sleep(slowness));
            }
            return fails;
        }

        /** The calling thread waits for this answer, so a crash comes before it does anything else. */
        private void after(String step, String order) throws InterruptedException {
            Optional<Table> crash = around.faults().strike("crash", "after", step, order, name);
            if (crash.isPresent()) {
                isDead = true;
                process.destroyForcibly().waitFor();
                around.time().at(around.time().now() + crash.get().millis("for", 5_000), () -> {
                    connectNextLife();
                    call("start-jobs", "");
                });
            }
        }
    }
}
