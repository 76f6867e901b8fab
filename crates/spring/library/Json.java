// JSON, under the names of Fastjson, Jackson, Gson and Hutool.

class JSON {
    static String toJSONString(Object value) { return $Json.write(value); }
    static byte[] toJSONBytes(Object value) { return toJSONString(value).getBytes(); }
    static Object parse(Object text) { return $Json.read(text instanceof $Array ? new String(text) : "" + text); }
    static JSONObject parseObject(Object text) { return parse(text); }
    static <T> T parseObject(Object text, Class<T> type) { return $Json.as(parse(text), type); }
    static <T> T toJavaObject(Object value, Class<T> type) { return $Json.as(value, type); }
}

class JSONUtil {
    static String toJsonStr(Object value) { return $Json.write(value); }
    static JSONObject parseObj(Object text) { return JSON.parse(text); }
    static <T> T toBean(Object text, Class<T> type) { return JSON.parseObject(text, type); }
}

class ObjectMapper {
    String writeValueAsString(Object value) { return $Json.write(value); }
    byte[] writeValueAsBytes(Object value) { return JSON.toJSONBytes(value); }
    <T> T readValue(Object text, Class<T> type) { return JSON.parseObject(text, type); }
}

class Gson {
    String toJson(Object value) { return $Json.write(value); }
    <T> T fromJson(Object text, Class<T> type) { return JSON.parseObject(text, type); }
}

/** What JSON is read as. With an order's `id` and `status` it has that order's other properties. */
class JSONObject extends Order {
    static JSONObject parseObject(Object text) { return JSON.parse(text); }
    static <T> T parseObject(Object text, Class<T> type) { return JSON.parseObject(text, type); }
    static String toJSONString(Object value) { return $Json.write(value); }

    Object get(String name) { return $get(name); }
    String getString(String name) { return $Orders.text($get(name)); }
    Integer getInteger(String name) { return $fit($get(name), $Native.classOf(0)); }
    int getIntValue(String name) { return getInteger(name); }
    Long getLong(String name) { return $fit($get(name), $Native.classOf(0L)); }
    JSONObject getJSONObject(String name) { return $get(name) instanceof JSONObject inner ? inner : this; }
    boolean containsKey(String name) { return $get(name) != null; }
    String getId() { return $get("id"); }
    String getStatus() { return $get("status"); }
    String toJSONString() { return $Json.write(this); }
    String toString() { return toJSONString(); }
    Object $unset(String property) { return id == null ? null : super.$unset(property); }

    Object put(String name, Object value) {
        $toMap().put(name, value);
        return this;
    }
}

class $Json {
    String text;
    int at;

    static Object as(Object value, Class type) {
        if (value instanceof $OpenRecord record && type != Object.class) return record.$as(type);
        return value;
    }

    static Map<String, Object> properties(Object value) {
        if (value instanceof $OpenRecord record) return record.$toMap();
        Map<String, Object> properties = new LinkedHashMap<>();
        String[] names = $Native.fieldNames(value);
        for (int i = 0; i < names.length; i++) {
            if (!names[i].startsWith("$")) properties.put(names[i], $Native.getField(value, i));
        }
        return properties;
    }

    static String write(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Instant) return "" + value;
        if ($Orders.isScalar(value)) {
            return '"' + value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
        }
        if (value instanceof $OpenRecord record && record.$arguments != null) {
            return write(Order.$of($Orders.among(record), "unpaid"));
        }
        List<String> parts = new ArrayList<>();
        if (value instanceof Iterable || value instanceof $Array) {
            for (Object item : value) parts.add(write(item));
            return "[" + String.join(",", parts) + "]";
        }
        Map<Object, Object> properties = value instanceof Map ? value : properties(value);
        properties.forEach((name, part) -> {
            if (part != null) parts.add(write(name.toString()) + ":" + write(part));
        });
        return "{" + String.join(",", parts) + "}";
    }

    static <T> T read(String text) {
        $Json reader = new $Json();
        reader.text = text;
        Object value = reader.value();
        if (!text.substring(reader.at).isBlank()) throw new JSONException("syntax error at " + reader.at);
        return value;
    }

    char peek() {
        while (at < text.length() && text.charAt(at) <= ' ') at++;
        if (at == text.length()) throw new JSONException("unexpected end");
        return text.charAt(at);
    }

    boolean takes(char expected) {
        if (peek() != expected) return false;
        at++;
        return true;
    }

    Object value() {
        if (takes('{')) return object();
        if (takes('"')) return string();
        if (takes('[')) {
            List<Object> items = new ArrayList<>();
            while (!takes(']')) {
                items.add(value());
                takes(',');
            }
            return items;
        }
        int from = at;
        while (at < text.length() && ",]} ".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(from, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return word.equals("true");
        Long whole = $Native.parseLong(word);
        if (whole != null) return whole == whole.intValue() ? (Object) whole.intValue() : whole;
        if ($Native.parseDouble(word) == null) throw new JSONException("syntax error at " + from);
        return new BigDecimal(word);
    }

    JSONObject object() {
        JSONObject object = new JSONObject();
        while (!takes('}')) {
            String name = "" + value();
            takes(':');
            object.put(name, value());
            takes(',');
        }
        Map<String, Object> properties = object.$toMap();
        if (properties.get("id") instanceof String id && $Shop.isOrder(id) && properties.containsKey("status")) object.id = id;
        return object;
    }

    String string() {
        int from = at;
        boolean hasEscapes = false;
        for (; peek() != '"'; at++) {
            if (text.charAt(at) == '\\') hasEscapes = at++ >= 0;
        }
        String raw = text.substring(from, at++);
        return hasEscapes ? raw.replace("\\\\", "\1").replace("\\n", "\n").replace("\\\"", "\"").replace("\1", "\\") : raw;
    }
}
