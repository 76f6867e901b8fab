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

    private final ProcessBuilder command;
    private final Callable<Boolean> isReady;
    private volatile Process process;

    public Server(ProcessBuilder command, Callable<Boolean> isReady) throws Exception {
        this.command = command.inheritIO();
        this.isReady = isReady;
        start();
    }

    public static String program(String name) {
        return PREFIX.resolve("bin").resolve(name).toString();
    }

    /** As a node of one scenario, which must then be the only one that uses it. */
    public Stage.Node node(Timeline time) {
        return back -> {
            kill();
            back.ifPresent(at -> time.at(at, () -> {
                start();
                time.requirePunctual("a server's restart", time.now() - at);
            }));
        };
    }

    public void start() throws IOException, InterruptedException {
        process = command.start();
        Wait.until(command.command().toString(), isReady);
    }

    public void kill() throws InterruptedException {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
    }
}
