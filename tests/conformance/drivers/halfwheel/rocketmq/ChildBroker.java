package halfwheel.rocketmq;

import com.google.gson.JsonParser;
import halfwheel.common.Table;
import halfwheel.stage.Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A broker in a JVM of its own, so that a crash can be a real kill -9. */
final class ChildBroker implements Broker {
    private static final String EVENT = "event ";
    private static final String STARTED = "started";

    private final Process process;
    private final PrintStream commands;
    private final Semaphore started = new Semaphore(0);

    ChildBroker(Names names, Role role, Table scenario, Consumer<String> events) throws IOException {
        process = Server.java(ChildBroker.class.getName(), "" + names.index(), scenario.json().toString(), role.name())
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        commands = new PrintStream(process.getOutputStream(), true);
        new Thread(() -> process.inputReader().lines().forEach(line -> {
            if (line.equals(STARTED)) {
                started.release();
            } else if (line.startsWith(EVENT)) {
                events.accept(line.substring(EVENT.length()));
            }
        })).start();
    }

    public static void main(String[] arguments) throws Exception {
        Main.configure();
        Table scenario = new Table(JsonParser.parseString(arguments[1]).getAsJsonObject());
        Broker broker = new LocalBroker(
                new Names(Integer.parseInt(arguments[0])), Role.valueOf(arguments[2]), scenario, event -> System.out.println(EVENT + event));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        commands.readLine();
        broker.start();
        System.out.println(STARTED);
        broker.beginAt(Long.parseLong(commands.readLine()));
    }

    @Override
    public void start() throws InterruptedException {
        commands.println("start");
        if (!started.tryAcquire(3, TimeUnit.MINUTES)) {
            throw new IllegalStateException("the broker did not start");
        }
    }

    @Override
    public void beginAt(long wallClock) {
        commands.println(wallClock);
    }

    /** Leaves the connections open and unanswered, as a host without power does. */
    void freeze() throws Exception {
        Server.signal(process, "STOP");
    }

    @Override
    public void stop() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
    }
}
