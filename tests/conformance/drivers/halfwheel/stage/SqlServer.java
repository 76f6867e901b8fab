package halfwheel.stage;

import halfwheel.common.Table;
import java.sql.Connection;
import java.sql.SQLException;

/** A database server. Cases share it, each in a schema of its own. */
public abstract class SqlServer {
    public Server server;
    public String version;

    /** The server that a scenario's `database` names. `number` keeps several apart. */
    public static SqlServer start(Table scenario, int number) throws Exception {
        return scenario.is("database", "mysql") ? new MySql(3306 + number, scenario) : new Postgres(5432 + number);
    }

    /** With a null schema, a connection for creating one. */
    public abstract Connection connect(String schema) throws SQLException;

    /** An insert that changes no row if its key is there. `into` is the statement from the table's name on. */
    public abstract String insertUnlessPresent(String into);

    /** A copy that applies each commit this much later. */
    public abstract SqlServer replica(long lag) throws Exception;

    /** "deadlock" or "timeout" if that is why a statement failed, and otherwise null. */
    public static String lockFailure(SQLException failure) {
        if (failure.getErrorCode() == 1205) {
            return "timeout";
        }
        return failure.getErrorCode() == 1213 || "40P01".equals(failure.getSQLState()) ? "deadlock" : null;
    }

    final void launch(ProcessBuilder command) throws Exception {
        server = new Server(command, () -> {
            try (Connection connection = connect(null)) {
                version = connection.getMetaData().getDatabaseProductName() + " " + connection.getMetaData().getDatabaseProductVersion();
                return true;
            }
        });
    }

    static void run(ProcessBuilder command) throws Exception {
        if (command.inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException(command.command() + " failed");
        }
    }
}
