package halfwheel.stage;

import halfwheel.common.Table;

/** The database servers of a job, whose cases agree on them. `replica` follows `orders`, and may be null. */
public record Databases(SqlServer orders, SqlServer stock, SqlServer replica) {
    /** The two services share a server unless a fault names one of their databases. */
    public static Databases start(Table scenario) throws Exception {
        SqlServer orders = SqlServer.start(scenario, 0);
        SqlServer stock = new Faults(scenario).names("stock-db") ? SqlServer.start(scenario, 1) : orders;
        Table settings = scenario.table("orders");
        return new Databases(orders, stock, settings.has("replica_lag") ? orders.replica(settings.millis("replica_lag", 0)) : null);
    }
}
