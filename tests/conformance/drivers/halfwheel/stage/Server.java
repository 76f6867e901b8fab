package halfwheel.stage;

import halfwheel.common.Timeline;
import halfwheel.common.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** A server from conda-forge in a child process. A crash is kill -9 of it and of all its children. */
public final class Server {
    public static final Path PREFIX = Path.of(System.getProperty("servers"));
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

    public static String program(String name) {
        return PREFIX.resolve("bin").resolve(name).toString();
    }

    /** Clients ask before they connect. */
    public void requireUp() throws StepFailed {
        if (!isUp) {
            throw new StepFailed();
        }
    }

    /**
     * As a node of one scenario, which must then be the only one that uses it.
     * How long a start takes is not ours to set, so it starts again at once, and clients stay away until it is due back.
     */
    public Stage.Node node(Timeline time) {
        return back -> {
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
