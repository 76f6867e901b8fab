package halfwheel.stage;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL cluster. Cases share it, each in a schema of its own. */
public final class Postgres {
    public final Server server;
    public String version;
    private final int port;

    public Postgres(int port) throws Exception {
        this.port = port;
        String folder = "postgres-" + port;
        if (unprivileged("initdb", "-D", folder, "-U", "shop", "-A", "trust", "--no-sync").inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException("initdb failed");
        }
        // kill -9 leaves the page cache alone, so waiting for the disk would only make runs late.
        server = new Server(
                unprivileged("postgres", "-D", folder, "-p", "" + port, "-h", "127.0.0.1", "-k", "", "-F",
                        "--max_prepared_transactions=50", "--max_connections=200", "--dynamic_shared_memory_type=mmap"),
                () -> {
                    try (Connection connection = connect("public")) {
                        version = "PostgreSQL " + connection.getMetaData().getDatabaseProductVersion();
                        return true;
                    }
                });
    }

    Connection connect(String schema) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=shop&sslmode=disable&currentSchema=" + schema);
    }

    /** The driver is root in its namespace, which PostgreSQL refuses to be. */
    private static ProcessBuilder unprivileged(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of("unshare", "--map-user=65534", "--map-group=65534", Server.program(program)));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
