// JSON, under the names of Fastjson, Jackson, Gson and Hutool.

class JSON {
    static String toJSONString(Object value) { return $Json.write(value); }
    static byte[] toJSONBytes(Object value) { return toJSONString(value).getBytes(); }
    static Object toJSON(Object value) { return parse(toJSONString(value)); }
    static <T> List<T> parseArray(Object text, Class<T> type) { return $Json.asList(parse(text), type); }
    static JSONObject parseObject(Object text) { return parse(text); }
    static <T> T parseObject(Object text, Class<T> type) { return $Json.as(parse(text), type); }
    static <T> T toJavaObject(Object value, Class<T> type) { return $Json.as(value, type); }

    /** A property that an order makes up is its id, and may be taken for the JSON of a part of it. */
    static Object parse(Object source) {
        if (source == null) return null;
        String text = source instanceof $Array ? new String(source) : source.toString();
        return $Json.read($Shop.isOrder(text) ? $Json.write($Properties.record(text)) : text);
    }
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
    <T> T convertValue(Object value, Class<T> type) { return readValue(writeValueAsString(value), type); }
    <T> T treeToValue(JsonNode node, Class<T> type) { return $Json.as($Properties.record(node.$value), type); }
    JsonNode readTree(Object text) { return new JsonNode(JSON.parse(text)); }
    ObjectMapper registerModule(Object module) { return this; }
    ObjectMapper findAndRegisterModules() { return this; }
    ObjectMapper configure(Object feature, boolean isOn) { return this; }
}

class JsonNode implements Iterable<JsonNode> {
    Object $value;

    JsonNode(Object value) { $value = value; }
    JsonNode path(String name) { return new JsonNode($Properties.record($value) instanceof $OpenRecord record ? record.$get(name) : null); }
    JsonNode get(String name) { return has(name) ? path(name) : null; }
    boolean has(String name) { return !path(name).isNull(); }
    boolean hasNonNull(String name) { return has(name); }
    boolean isNull() { return $value == null; }
    boolean isMissingNode() { return isNull(); }
    boolean isArray() { return $value instanceof List; }
    String asText() { return asText(""); }
    String asText(String otherwise) { return isNull() ? otherwise : $Properties.fit($value, "String"); }
    int asInt() { return (int) asLong(); }
    long asLong() { return $Properties.fit($value, "long") instanceof Long number ? number : 0; }
    double asDouble() { return $Properties.fit($value, "double") instanceof Double number ? number : 0; }
    boolean asBoolean() { return Boolean.TRUE.equals($value); }
    Iterator<JsonNode> iterator() { return ($value instanceof List items ? items : List.of()).stream().map(item -> new JsonNode(item)).toList().iterator(); }
    String toString() { return $Json.write($value); }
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
    String getString(String name) { return $Properties.fit($get(name), "String"); }
    Integer getInteger(String name) { return $Properties.fit($get(name), "Integer"); }
    int getIntValue(String name) { return $get(name) == null ? 0 : getInteger(name); }
    Long getLong(String name) { return $Properties.fit($get(name), "Long"); }
    long getLongValue(String name) { return $get(name) == null ? 0 : getLong(name); }
    BigDecimal getBigDecimal(String name) { return $Properties.fit($get(name), "BigDecimal"); }
    JSONObject getJSONObject(String name) { return $get(name) instanceof JSONObject inner ? inner : id == null ? null : this; }
    <T> T getObject(String name, Class<T> type) { return $Json.as($Properties.record($get(name)), type); }
    <T> T toJavaObject(Class<T> type) { return $as(type); }
    boolean containsKey(String name) { return $get(name) != null; }
    String getId() { return $get("id"); }
    String getStatus() { return $get("status"); }
    String toJSONString() { return $Json.write(this); }
    String toString() { return toJSONString(); }
    void $set(String property, Object value) { put(property, value); }

    Object put(String name, Object value) {
        if (name.equals("id") && id != null) setId(value);
        if (name.equals("status")) status = null;
        $toMap().put(name, value);
        return this;
    }
}

class $Json {
    /** Around the id in the JSON of a new order. Most messages have it, so it is not read letter by letter. */
    static String before() { return "{\"id\":\""; }
    static String after() { return "\",\"status\":\"unpaid\"}"; }

    String text;
    int at;

    static Object as(Object value, Class type) {
        if (value instanceof $OpenRecord record && type != Object.class) return record.$as(type);
        return value;
    }

    static List<Object> asList(Object value, Class type) {
        List<Object> items = new ArrayList<>();
        for (Object item : $Properties.fit(value, "List")) items.add(as(item, type));
        return items;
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
        if (value instanceof Order order && order.$properties == null && order.id != null && "unpaid".equals(order.status)) {
            return before() + escaped(order.id) + after();
        }
        if (value instanceof JsonNode node) return write(node.$value);
        if ($Orders.isScalar(value)) return '"' + escaped(value.toString()) + '"';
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

    static String escaped(String text) { return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"); }

    static <T> T read(String text) {
        int end = text.length() - after().length();
        if (end > before().length() && text.startsWith(before()) && text.endsWith(after())) {
            JSONObject order = new JSONObject();
            order.id = text.substring(before().length(), end);
            order.status = "unpaid";
            if ($Shop.isOrder(order.id)) return order;
        }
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
