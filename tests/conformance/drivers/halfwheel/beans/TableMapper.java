package halfwheel.beans;

import com.google.gson.Gson;
import java.util.List;
import org.springframework.util.ClassUtils;

/** A table with a unique key and one value, which is kept as the name of its class, a space and its JSON. */
public record TableMapper(Sql sql, String table) {
    private static final Gson GSON = new Gson();

    /** `consume_record` for `consumeRecordMapper`. */
    public static String tableOf(String bean) {
        return bean.replaceAll("Mapper$", "").replaceAll("([A-Z])", "_$1").toLowerCase();
    }

    public static String definition(String table) {
        return "CREATE TABLE `" + table + "` (id varchar(128) PRIMARY KEY, value text)";
    }

    public static String jsonOf(String stored) {
        return stored.substring(stored.indexOf(' ') + 1);
    }

    public int insert(String key) {
        return insert(key, key);
    }

    public int insert(String key, Object value) {
        return sql.update(on("INSERT INTO %s VALUES (?, ?)"), key, stored(value));
    }

    public int insertIgnore(String key) {
        return insertIgnore(key, key);
    }

    public int insertIgnore(String key, Object value) {
        return sql.update(on("INSERT IGNORE INTO %s VALUES (?, ?)"), key, stored(value));
    }

    public boolean exists(String key) {
        return selectById(key) != null;
    }

    public <T> T selectById(String key) {
        return loaded(sql.first(on("SELECT value FROM %s WHERE id = ?"), key));
    }

    public <T> T selectForUpdate(String key) {
        return loaded(sql.first(on("SELECT value FROM %s WHERE id = ? FOR UPDATE"), key));
    }

    public List<String> selectByValue(Object value) {
        return sql.points().statement(() -> sql.jdbc().queryForList(on("SELECT id FROM %s WHERE value = ?"), String.class, stored(value)));
    }

    public int update(String key, Object to) {
        return sql.update(on("UPDATE %s SET value = ? WHERE id = ?"), stored(to), key);
    }

    public int update(String key, Object from, Object to) {
        return sql.update(on("UPDATE %s SET value = ? WHERE id = ? AND value = ?"), stored(to), key, stored(from));
    }

    private String on(String statement) {
        return statement.formatted("`" + table + "`");
    }

    private static String stored(Object value) {
        return value.getClass().getName() + " " + GSON.toJson(value);
    }

    @SuppressWarnings("unchecked")
    private <T> T loaded(String stored) {
        if (stored == null) {
            return null;
        }
        return (T) GSON.fromJson(jsonOf(stored), ClassUtils.resolveClassName(stored.substring(0, stored.indexOf(' ')), null));
    }
}
