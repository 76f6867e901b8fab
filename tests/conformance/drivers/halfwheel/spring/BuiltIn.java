package halfwheel.spring;

import halfwheel.common.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The built-in files that a scenario's settings choose, for the entry points that its `code` does not define. */
final class BuiltIn {
    private static final Map<String, String> PUBLISH = Map.of(
            "write-then-send", "WriteThenSend", "send-then-write", "SendThenWrite", "send-inside-transaction", "SendInsideTransaction");
    private static final Map<String, String> CHECK = Map.of(
            "row-or-unknown", "RowOrUnknown", "row-or-rollback", "RowOrRollback", "fence-row", "FenceRow");
    private static final Map<String, String> DEDUPE = Map.of(
            "none", "NoDedupe", "unique-key", "UniqueKey", "redis-first", "RedisFirst",
            "redis-then-unique-key", "RedisThenUniqueKey", "unique-key-then-redis", "UniqueKeyThenRedis");

    private BuiltIn() {}

    static List<Source> chosenBy(Table scenario, Source code) throws IOException {
        String check = scenario.table("orders").text("check", "row-or-unknown");
        List<String> names = new ArrayList<>();
        if (scenario.has("publish") && !code.defines("createOrder")) {
            names.add(PUBLISH.get(scenario.text("publish")));
        }
        if (!code.defines("executeLocalTransaction")) {
            names.add(check.equals("fence-row") ? "InsertOrderAndFence" : "InsertOrder");
        }
        if (!code.defines("checkLocalTransaction")) {
            names.add(CHECK.get(check));
        }
        if (!code.defines("onMessage")) {
            names.add(DEDUPE.get(scenario.table("stock").text("dedupe", "none")));
        }
        List<Source> sources = new ArrayList<>();
        for (String name : names) {
            sources.add(new Source(name, Files.readString(Path.of(System.getProperty("built-in"), name + ".java"))));
        }
        return sources;
    }
}
