package halfwheel.stage;

import halfwheel.common.Timeline;
import halfwheel.common.Wait;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A server from conda-forge in a child process. A crash is kill -9 of it and of all its children. */
public final class Server {
    /** PostgreSQL will not start while a killed child still holds its shared memory. */
    private static final long CHILDREN_DIE = 500;

    private final ProcessBuilder command;
    private final Callable<Boolean> isReady;
    private volatile Process process;
    private volatile boolean isUp = true;

    public Server(ProcessBuilder command, Callable<Boolean> isReady) throws Exception {
        this.command = command.inheritIO();
        this.isReady = isReady;
        start();
    }

    /** The folder of one of the harness's conda environments. */
    public static Path prefix(String environment) {
        return Path.of(System.getProperty("environments"), environment);
    }

    public static String program(String environment, String name) {
        return prefix(environment).resolve("bin").resolve(name).toString();
    }

    /** This JVM's command line, with another main class. */
    public static ProcessBuilder java(String... mainAndArguments) {
        List<String> command = new ArrayList<>(List.of(ProcessHandle.current().info().command().orElse("java")));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(mainAndArguments));
        return new ProcessBuilder(command);
    }

    /** `name` is STOP or CONT. */
    public static void signal(Process process, String name) throws Exception {
        SqlServer.run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    /** False from a crash until the server is due back. */
    public boolean isUp() {
        return isUp;
    }

    public void requireUp() throws StepFailed {
        if (!isUp) {
            throw new StepFailed();
        }
    }

    /**
     * As a node. The cases that share it have the same faults of it.
     * How long a start takes is not ours to set, so it starts again at once, and clients stay away until it is due back.
     */
    public Stage.Node node(Timeline time) {
        return (kind, back) -> {
            isUp = false;
            kill();
            back.ifPresent(at -> time.at(time.now() + CHILDREN_DIE, () -> {
                start();
                time.requirePunctual("a server's restart", time.now() - at);
                time.sleepUntil(at);
                isUp = true;
            }));
        };
    }

    private void start() throws IOException, InterruptedException {
        process = command.start();
        Wait.until(command.command().toString(), isReady);
    }

    private void kill() throws InterruptedException {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
    }
}
