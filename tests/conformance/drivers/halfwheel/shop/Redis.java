package halfwheel.shop;

import halfwheel.common.Table;
import halfwheel.stage.Server;
import halfwheel.stage.StepFailed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/** One case's Redis, with default persistence unless the scenario asks for an append-only file. */
final class Redis {
    static volatile String version;

    final Server server;
    private final int port;

    Redis(int index, Table scenario) throws Exception {
        port = 7_000 + index;
        String folder = Files.createDirectories(Path.of("redis-" + index)).toString();
        String appendOnly = scenario.table("redis").flag("append_only", false) ? "yes" : "no";
        var command = new ProcessBuilder(
                Server.program("servers", "redis-server"), "--bind", "127.0.0.1", "--port", "" + port, "--dir", folder, "--appendonly", appendOnly);
        server = new Server(command, () -> {
            version = "Redis " + send(jedis -> jedis.info("server")).split("redis_version:")[1].lines().findFirst().orElseThrow();
            return send(Jedis::ping).equals("PONG");
        });
    }

    static boolean isUsedBy(Table scenario) {
        return scenario.text("delay", "").contains("zset") || scenario.table("stock").text("dedupe", "").contains("redis");
    }

    <T> T call(Function<Jedis, T> command) throws StepFailed {
        server.requireUp();
        return send(command);
    }

    boolean setIfAbsent(String key, long ttl) throws StepFailed {
        return call(jedis -> jedis.set(key, "1", SetParams.setParams().nx().px(ttl))) != null;
    }

    private <T> T send(Function<Jedis, T> command) {
        try (Jedis jedis = new Jedis("127.0.0.1", port)) {
            return command.apply(jedis);
        }
    }
}
