package halfwheel.common;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A driver's dealings with the harness: it reads job.json and appends to results.jsonl, above the working folder. */
public final class Job {
    private static final Gson GSON = new GsonBuilder().serializeNulls().create();

    /** Plays one scenario and returns what it saw, in the shape of the engine's report. */
    public interface Player {
        Object play(int index, Table scenario) throws Exception;
    }

    /** Sets up whatever the cases share and then calls {@link Job#play}. */
    public interface Driver {
        void drive(Job job) throws Exception;
    }

    private final List<Table> cases;

    private Job() throws IOException {
        cases = new Table(JsonParser.parseString(Files.readString(Path.of("../job.json"))).getAsJsonObject()).tables("cases");
    }

    /** Halts afterwards: the servers' threads would keep the JVM alive, and the harness ends every child process. */
    public static void run(Driver driver) {
        int status = 0;
        try {
            driver.drive(new Job());
        } catch (Throwable failure) {
            failure.printStackTrace();
            status = 1;
        }
        Runtime.getRuntime().halt(status);
    }

    /** Cases share a job only if they agree on the settings of a shared server. */
    public Table firstScenario() {
        return scenarios().get(0);
    }

    public List<Table> scenarios() {
        return cases.stream().map(entry -> entry.table("scenario")).toList();
    }

    public int size() {
        return cases.size();
    }

    public void play(String version, int atOnce, Player player) throws InterruptedException {
        play(scenario -> version, atOnce, player);
    }

    public void play(Function<Table, String> version, int atOnce, Player player) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(atOnce);
        for (int next = 0; next < cases.size(); next++) {
            int index = next;
            pool.execute(() -> {
                String name = cases.get(index).text("name");
                try {
                    Table scenario = cases.get(index).table("scenario");
                    Object observed = player.play(index, scenario);
                    report(object("name", name, "version", version.apply(scenario), "observed", observed));
                } catch (Throwable failure) {
                    failure.printStackTrace();
                    report(object("name", name, "void", failure.toString()));
                }
            });
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
    }

    /** A JSON object from alternating keys and values, which may be null. */
    public static Map<String, Object> object(Object... pairs) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int index = 0; index < pairs.length; index += 2) {
            object.put((String) pairs[index], pairs[index + 1]);
        }
        return object;
    }

    private synchronized void report(Object result) {
        try {
            Files.writeString(
                    Path.of("../results.jsonl"), GSON.toJson(result) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
