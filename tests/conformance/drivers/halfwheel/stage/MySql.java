package halfwheel.stage;

import halfwheel.common.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A MySQL server with InnoDB's defaults. The cases of a job agree on the lock timeout. */
public final class MySql extends SqlServer {
    private final int port;

    MySql(int port, Table scenario) throws Exception {
        this.port = port;
        String program = Server.program("mysql", "mysqld");
        String data = "--datadir=" + Path.of("mysql-" + port).toAbsolutePath();
        run(new ProcessBuilder(program, "--no-defaults", "--initialize-insecure", "--user=root", data));
        launch(new ProcessBuilder(program, "--no-defaults", "--user=root", data, "--port=" + port, "--bind-address=127.0.0.1",
                "--socket=socket", "--mysqlx=OFF",
                "--innodb-lock-wait-timeout=" + scenario.table("mysql").millis("lock_wait_timeout", 50_000) / 1_000));
    }

    @Override
    public Connection connect(String schema) throws SQLException {
        return DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/" + (schema == null ? "" : schema)
                + "?user=root&sslMode=DISABLED&allowMultiQueries=true");
    }

    @Override
    public String insertUnlessPresent(String into) {
        return "INSERT IGNORE INTO " + into;
    }

    @Override
    public SqlServer replica(long lag) {
        throw new UnsupportedOperationException("no driver for a MySQL replica");
    }
}
