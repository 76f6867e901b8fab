package halfwheel.stage;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL cluster. */
public final class Postgres extends SqlServer {
    private static final int REPLICA_PORTS = 100;

    private final int port;

    Postgres(int port) throws Exception {
        this.port = port;
        run(unprivileged("initdb", "-D", folder(), "-U", "shop", "-A", "trust", "--no-sync"));
        serve(0);
    }

    private Postgres(Postgres primary, long lag) throws Exception {
        port = primary.port + REPLICA_PORTS;
        run(unprivileged("pg_basebackup", "-D", folder(), "-h", "127.0.0.1", "-p", "" + primary.port, "-U", "shop", "-RNc", "fast"));
        serve(lag);
    }

    @Override
    public Connection connect(String schema) throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=shop&sslmode=disable&currentSchema="
                + (schema == null ? "public" : schema));
    }

    @Override
    public String insertUnlessPresent(String into) {
        return "INSERT INTO " + into + " ON CONFLICT DO NOTHING";
    }

    @Override
    public SqlServer replica(long lag) throws Exception {
        return new Postgres(this, lag);
    }

    /** kill -9 leaves the page cache alone, so waiting for the disk would only make runs late. */
    private void serve(long lag) throws Exception {
        launch(unprivileged("postgres", "-D", folder(), "-p", "" + port, "-h", "127.0.0.1", "-k", "", "-F",
                "--max_prepared_transactions=50", "--max_connections=200", "--dynamic_shared_memory_type=mmap",
                "--wal_level=logical", "--recovery_min_apply_delay=" + lag));
    }

    private String folder() {
        return "postgres-" + port;
    }

    /** The driver is root in its namespace, which PostgreSQL refuses to be. */
    private static ProcessBuilder unprivileged(String program, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of("unshare", "--map-user=65534", "--map-group=65534", Server.program("servers", program)));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
