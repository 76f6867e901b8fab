package halfwheel.beans;

import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the mappers share. `asOne` joins the caller's transaction, or else makes a mapper's call a transaction of its own. */
public record Sql(JdbcTemplate jdbc, TransactionTemplate asOne, FaultPoints points) {
    public Sql(DataSource source, FaultPoints points) {
        this(new JdbcTemplate(source), new TransactionTemplate(new JdbcTransactionManager(source)), points);
    }

    int update(String statement, Object... arguments) {
        return points.statement(() -> jdbc.update(statement, arguments));
    }

    /** The first column of the first row, or null. */
    String first(String query, Object... arguments) {
        return points.statement(() -> jdbc.queryForList(query, String.class, arguments).stream().findFirst().orElse(null));
    }
}
