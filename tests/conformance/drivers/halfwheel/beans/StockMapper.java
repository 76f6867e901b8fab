package halfwheel.beans;

/** Each change locks the one product's row until its transaction ends, and is logged so that it can be counted. */
public record StockMapper(Sql sql, long takes) {
    public static final String TABLES = """
            CREATE TABLE stock (id int PRIMARY KEY, sold int);
            CREATE TABLE stock_log (order_id varchar(64), units int);
            INSERT INTO stock VALUES (0, 0)""";

    public int deduct(String orderId) {
        FaultPoints.sleep(takes);
        return change(orderId, 1);
    }

    public int giveBack(String orderId) {
        return change(orderId, -1);
    }

    public int deducted(String orderId) {
        return Integer.parseInt(sql.first("SELECT coalesce(sum(units), 0) FROM stock_log WHERE order_id = ?", orderId));
    }

    private int change(String orderId, int units) {
        return sql.points().statement(() -> sql.asOne().execute(status -> {
            sql.jdbc().update("UPDATE stock SET sold = sold + ? WHERE id = 0", units);
            return sql.jdbc().update("INSERT INTO stock_log VALUES (?, ?)", orderId, units);
        }));
    }
}
