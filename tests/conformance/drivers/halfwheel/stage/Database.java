package halfwheel.stage;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One case's tables, at PostgreSQL's default isolation. Every transaction has a connection of its own. */
public final class Database {
    private final Postgres cluster;
    private final String schema;

    public Database(Postgres cluster, String schema, String tables) throws SQLException {
        this.cluster = cluster;
        this.schema = schema;
        update(new Life(), "CREATE SCHEMA " + schema + "; " + tables);
    }

    public Transaction begin(Life life) throws SQLException {
        life.check();
        Connection connection = cluster.connect(schema);
        life.onCrash(() -> connection.abort(Runnable::run));
        connection.setAutoCommit(false);
        return new Transaction(life, connection);
    }

    /** A statement that commits by itself. */
    public int update(Life life, String sql, Object... values) throws SQLException {
        try (Transaction transaction = begin(life)) {
            transaction.connection.setAutoCommit(true);
            return transaction.update(sql, values);
        }
    }

    public List<String> query(Life life, String sql, Object... values) throws SQLException {
        try (Transaction transaction = begin(life)) {
            return transaction.query(sql, values);
        }
    }

    /** Closing it without a commit rolls it back. */
    public record Transaction(Life life, Connection connection) implements AutoCloseable {
        public int update(String sql, Object... values) throws SQLException {
            return execute(sql, values).getUpdateCount();
        }

        /** The first column. */
        public List<String> query(String sql, Object... values) throws SQLException {
            List<String> column = new ArrayList<>();
            for (ResultSet rows = execute(sql, values).getResultSet(); rows.next(); ) {
                column.add(rows.getString(1));
            }
            return column;
        }

        public void commit() throws SQLException {
            life.check();
            connection.commit();
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }

        private PreparedStatement execute(String sql, Object... values) throws SQLException {
            try {
                PreparedStatement statement = connection.prepareStatement(sql);
                for (int index = 0; index < values.length; index++) {
                    statement.setObject(index + 1, values[index]);
                }
                statement.execute();
                return statement;
            } finally {
                life.check();
            }
        }
    }
}
