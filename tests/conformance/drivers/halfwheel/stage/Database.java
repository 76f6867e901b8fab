package halfwheel.stage;

import halfwheel.common.Timeline;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * One case's tables, at the server's default isolation, and a pool of connections to them.
 * A write may be waiting for a lock. Nothing else can be, so whatever else is slow makes the run void.
 */
public final class Database {
    private static final int OPENED_AHEAD = 2;

    public final SqlServer server;
    public final String schema;
    private final Timeline time;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

    public Database(SqlServer server, String schema, String tables, Timeline time) throws SQLException {
        this(server, schema, time);
        try (Connection connection = server.connect(null)) {
            connection.createStatement().execute("CREATE SCHEMA " + schema);
        }
        while (idle.size() < OPENED_AHEAD) {
            idle.add(server.connect(schema));
        }
        update(new Life(), tables);
    }

    /** Tables that come by replication. */
    Database(SqlServer server, String schema, Timeline time) {
        this.server = server;
        this.schema = schema;
        this.time = time;
    }

    public Transaction begin(Life life) throws SQLException {
        life.check();
        long start = System.currentTimeMillis();
        Connection connection = idle.poll();
        if (connection == null || !connection.isValid(0)) {
            connection = server.connect(schema);
        }
        connection.setAutoCommit(false);
        time.requireQuick("taking a connection", start);
        Transaction transaction = new Transaction(life, connection);
        life.onCrash(transaction::abort);
        return transaction;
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
    public final class Transaction implements AutoCloseable {
        private final Life life;
        private final Connection connection;
        private boolean isOver;

        private Transaction(Life life, Connection connection) {
            this.life = life;
            this.connection = connection;
        }

        public int update(String sql, Object... values) throws SQLException {
            return execute(sql, values).getUpdateCount();
        }

        /** Returns whether the row was new. `into` is the statement from the table's name on. */
        public boolean insertUnlessPresent(String into, Object... values) throws SQLException {
            return update(server.insertUnlessPresent(into), values) == 1;
        }

        /** The first column. */
        public List<String> query(String sql, Object... values) throws SQLException {
            long start = System.currentTimeMillis();
            List<String> column = new ArrayList<>();
            for (ResultSet rows = execute(sql, values).getResultSet(); rows.next(); ) {
                column.add(rows.getString(1));
            }
            if (!sql.endsWith("FOR UPDATE")) {
                time.requireQuick("a query", start);
            }
            return column;
        }

        public void commit() throws SQLException {
            life.check();
            long start = System.currentTimeMillis();
            connection.commit();
            time.requireQuick("a commit", start);
        }

        @Override
        public synchronized void close() throws SQLException {
            if (isOver) {
                return;
            }
            isOver = true;
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            idle.push(connection);
        }

        private synchronized void abort() throws SQLException {
            if (!isOver) {
                isOver = true;
                connection.abort(Runnable::run);
            }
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
