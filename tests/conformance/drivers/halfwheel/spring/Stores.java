package halfwheel.spring;

import com.google.gson.JsonParser;
import halfwheel.beans.OrderMapper;
import halfwheel.beans.StockMapper;
import halfwheel.beans.TableMapper;
import halfwheel.common.Job;
import halfwheel.stage.Server;
import halfwheel.stage.SqlServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One case's schema and its Redis, and the driver's own connections to them. */
final class Stores {
    private static final RedisClient REDIS = RedisClient.create();
    static volatile String redisVersion;

    final String databaseUrl;
    final int redisPort;
    private final List<String> tables;
    private final JdbcTemplate jdbc;
    private RedisCommands<String, String> redis;

    Stores(int index, SqlServer mysql, List<String> tableMappers) throws Exception {
        tables = tableMappers.stream().map(TableMapper::tableOf).toList();
        Connection connection = createSchema(mysql, "shop_" + index);
        databaseUrl = connection.getMetaData().getURL();
        jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        jdbc.execute(OrderMapper.TABLE);
        jdbc.execute(StockMapper.TABLES);
        tables.forEach(table -> jdbc.execute(TableMapper.definition(table)));
        redisPort = 7_000 + index;
        new Server(new ProcessBuilder(Server.program("servers", "redis-server"), "--bind", "127.0.0.1", "--port", "" + redisPort), () -> {
            redis = REDIS.connect(RedisURI.create("127.0.0.1", redisPort)).sync();
            redisVersion = "Redis " + redis.info("server").split("redis_version:")[1].lines().findFirst().orElseThrow();
            return true;
        });
    }

    boolean cancelIfUnpaid(String order) {
        return jdbc.update("UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'unpaid'", order) == 1;
    }

    String status(String order) {
        return jdbc.queryForList("SELECT status FROM orders WHERE id = ?", String.class, order).stream().findFirst().orElse("absent");
    }

    /** How often the order took this many units: 1 for a deduction, and -1 for a return. */
    int stockChanges(String order, int units) {
        return jdbc.queryForObject("SELECT count(*) FROM stock_log WHERE order_id = ? AND units = ?", Integer.class, order, units);
    }

    /** The committed rows of the code's own tables. */
    List<Object> rows() {
        return tables.stream().sorted().flatMap(table -> jdbc.<Object>query("SELECT id, value FROM `" + table + "` ORDER BY id",
                (row, number) -> Job.object("table", table, "key", row.getString(1),
                        "value", JsonParser.parseString(TableMapper.jsonOf(row.getString(2))))).stream()).toList();
    }

    /** A Redisson lock is a hash, and is given without a value. Redisson's own note of an unlock is left out. */
    List<Map<String, Object>> keys() {
        return redis.keys("*").stream().filter(key -> !key.startsWith("redisson_unlock_latch:")).sorted()
                .map(key -> redis.type(key).equals("string") ? Job.object("key", key, "value", redis.get(key)) : Job.object("key", key))
                .toList();
    }

    private static Connection createSchema(SqlServer mysql, String schema) throws SQLException {
        try (Connection connection = mysql.connect(null)) {
            connection.createStatement().execute("CREATE SCHEMA " + schema);
        }
        return mysql.connect(schema);
    }
}
