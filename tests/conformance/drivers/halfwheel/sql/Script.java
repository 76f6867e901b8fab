package halfwheel.sql;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Database;
import halfwheel.stage.Life;
import halfwheel.stage.MySql;
import halfwheel.stage.Postgres;
import halfwheel.stage.SqlServer;
import halfwheel.stage.Start;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One script. Each line is "session verb key", and is run in that session's open transaction, unless the session still waits. */
final class Script {
    private static final long LINE_EVERY = 600;
    private static final long ALLOWED_LATENESS = 150;

    private final SqlServer server;
    private final int index;
    private final Table scenario;
    private final Timeline time = new Timeline(ALLOWED_LATENESS);
    private final Map<String, Connection> sessions = new HashMap<>();
    private final Set<String> waiting = ConcurrentHashMap.newKeySet();
    private final List<String[]> lines;

    Script(SqlServer server, int index, Table scenario) {
        this.server = server;
        this.index = index;
        this.scenario = scenario;
        lines = scenario.values("script").stream().map(line -> line.getAsString().split(" ")).toList();
    }

    Object play(Start start) throws Exception {
        time.beginAt(start.after(this::setUp) + index * 37L);
        Object[] results = new Object[lines.size()];
        for (int number = 0; number < lines.size(); number++) {
            int line = number;
            time.at((line + 1) * LINE_EVERY, () -> results[line] = Job.object("result", attempt(lines.get(line)), "at_ms", time.now()));
        }
        time.awaitQuiet(0);
        return Job.object("statements", results);
    }

    private void setUp() throws Exception {
        String schema = "script_" + index;
        Database database = new Database(server, schema, "CREATE TABLE t (id int PRIMARY KEY, n int)", time);
        for (var key : scenario.values("rows")) {
            database.update(new Life(), "INSERT INTO t VALUES (?, 0)", key.getAsInt());
        }
        for (String[] line : lines) {
            if (!sessions.containsKey(line[0])) {
                sessions.put(line[0], server.connect(schema));
                sessions.get(line[0]).setAutoCommit(false);
            }
        }
    }

    private String attempt(String[] line) throws SQLException {
        if (!waiting.add(line[0])) {
            return "busy";
        }
        Connection connection = sessions.get(line[0]);
        try {
            return execute(connection, line[1], line.length > 2 ? line[2] : "");
        } catch (SQLException failure) {
            String reason = failure.getErrorCode() == 1062 ? "0" : SqlServer.lockFailure(failure);
            if (reason == null) {
                throw failure;
            }
            if (server instanceof Postgres) {
                // The error has rolled the transaction back, and PostgreSQL takes nothing more until the client says so too.
                connection.rollback();
            }
            return reason;
        } finally {
            waiting.remove(line[0]);
        }
    }

    /** A read gives the row's value or "none", and a write the number of rows. A duplicate key counts as 0 rows. */
    private String execute(Connection connection, String verb, String key) throws SQLException {
        String into = "t VALUES (" + key + ", 0)";
        String sql = switch (verb) {
            case "select" -> "SELECT n FROM t WHERE id = " + key;
            case "lock" -> "SELECT n FROM t WHERE id = " + key + " FOR UPDATE";
            case "insert" -> server instanceof MySql ? "INSERT INTO " + into : server.insertUnlessPresent(into);
            case "insert-ignore" -> server.insertUnlessPresent(into);
            case "update" -> "UPDATE t SET n = n + 1 WHERE id = " + key;
            case "delete" -> "DELETE FROM t WHERE id = " + key;
            case "commit", "rollback" -> verb;
            default -> throw new IllegalArgumentException(verb);
        };
        try (var statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "" + Math.max(0, statement.getUpdateCount());
            }
            var rows = statement.getResultSet();
            return rows.next() ? rows.getString(1) : "none";
        }
    }
}
