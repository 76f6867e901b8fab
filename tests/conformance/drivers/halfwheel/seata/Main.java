package halfwheel.seata;

import com.google.gson.JsonParser;
import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.shop.Shop;
import halfwheel.stage.Database;
import halfwheel.stage.Databases;
import halfwheel.stage.SqlServer;
import halfwheel.stage.Start;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.seata.core.exception.TransactionException;
import org.apache.seata.core.model.BranchType;
import org.apache.seata.core.protocol.Version;
import org.apache.seata.integration.tx.api.fence.DefaultCommonFenceHandler;
import org.apache.seata.rm.DefaultResourceManager;
import org.apache.seata.rm.fence.SpringFenceHandler;
import org.apache.seata.rm.tcc.TCCResourceManager;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Plays `publish = "tcc"` with Seata's interceptor and fence around the stock service's branch. Cases share the fence table. */
public final class Main {
    private static final long ALLOWED_LATENESS = 400;
    private static final String FENCE_TABLE = """
            CREATE TABLE tcc_fence_log (xid varchar(128), branch_id bigint, action_name varchar(64), status smallint,
                gmt_create timestamp(3), gmt_modified timestamp(3), PRIMARY KEY (xid, branch_id))""";
    private static final String REHEARSAL = """
            {"publish": "tcc", "order": [{}]}""";

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            Databases databases = Databases.start(job.firstScenario());
            DataSource source = configure(databases.stock());
            Shop.Part part = shop -> shop.coordinated = new Tcc(shop, source)::place;
            // Loading Seata's classes takes enough to make a case late.
            new Shop(job.size(), new Table(JsonParser.parseString(REHEARSAL).getAsJsonObject()), Long.MAX_VALUE).play(new Start(1), databases, part);
            Start start = new Start(job.size());
            job.play("Seata " + Version.getCurrent() + ", " + databases.stock().version, job.size(),
                    (index, scenario) -> new Shop(index, scenario, ALLOWED_LATENESS).play(start, databases, part));
        });
    }

    private static DataSource configure(SqlServer server) throws Exception {
        Files.writeString(Path.of("registry.conf"), "config { type = file, file.name = file.conf }");
        Files.writeString(Path.of("file.conf"), "");
        new Database(server, "seata", FENCE_TABLE, new Timeline(Long.MAX_VALUE));
        DataSource source = new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return server.connect("seata");
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
                return getConnection();
            }
        };
        SpringFenceHandler.setDataSource(source);
        SpringFenceHandler.setTransactionTemplate(new TransactionTemplate(new DataSourceTransactionManager(source)));
        DefaultCommonFenceHandler.get().setFenceHandler(new SpringFenceHandler());
        // In place of Seata's server, which would hand out a branch id for each registration.
        DefaultResourceManager.get();
        DefaultResourceManager.mockResourceManager(BranchType.TCC, new TCCResourceManager() {
            @Override
            public Long branchRegister(BranchType type, String resource, String client, String xid, String data, String locks)
                    throws TransactionException {
                return Tcc.register();
            }
        });
        return source;
    }
}
