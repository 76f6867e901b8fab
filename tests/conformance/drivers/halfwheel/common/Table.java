package halfwheel.common;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A scenario, or one table of it, as written. Nothing here comes from the engine, not even a default. */
public record Table(JsonObject json) {
    private static final Pattern DURATION = Pattern.compile("(-?[0-9.]+)(ms|s|m|h)");
    private static final Map<String, Integer> UNITS = Map.of("ms", 1, "s", 1_000, "m", 60_000, "h", 3_600_000);

    public static long parseMillis(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a driver reads one number and one unit, not " + text);
        }
        return Math.round(Double.parseDouble(parts.group(1)) * UNITS.get(parts.group(2)));
    }

    public boolean has(String key) {
        return json.has(key);
    }

    public String text(String key) {
        return text(key, null);
    }

    public String text(String key, String otherwise) {
        return has(key) ? json.get(key).getAsString() : otherwise;
    }

    public boolean is(String key, String value) {
        return value.equals(text(key));
    }

    public int number(String key, int otherwise) {
        return has(key) ? json.get(key).getAsInt() : otherwise;
    }

    public boolean flag(String key, boolean otherwise) {
        return has(key) ? json.get(key).getAsBoolean() : otherwise;
    }

    public long millis(String key, long otherwise) {
        return has(key) ? parseMillis(text(key)) : otherwise;
    }

    public Table table(String key) {
        return new Table(has(key) ? json.getAsJsonObject(key) : new JsonObject());
    }

    /** A single value counts as a list of one. */
    public List<JsonElement> values(String key) {
        if (!has(key)) {
            return List.of();
        }
        return json.get(key).isJsonArray() ? json.getAsJsonArray(key).asList() : List.of(json.get(key));
    }

    public List<Table> tables(String key) {
        return values(key).stream().map(entry -> new Table(entry.getAsJsonObject())).toList();
    }
}
