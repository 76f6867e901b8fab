// The shop's order, as whichever class pasted code takes it for.

/** An order has the properties that the reader's own class of orders would. */
class Order extends $OpenRecord {
    String id;
    String status;

    static Order $of(String id, String status) {
        Order order = new Order();
        order.id = id;
        order.status = status;
        return order;
    }

    Order() { $class = "Order"; }

    Order(Object first, Object... rest) {
        this();
        id = $Orders.in(first) != null ? $Orders.in(first) : $Orders.among(rest);
        status = "unpaid";
    }

    String getId() { return id; }
    String getStatus() { return status; }
    Order setId(Object value) { id = $Orders.text(value); return this; }
    Order setStatus(Object value) { status = $Orders.text(value); return this; }
    boolean equals(Object other) { return other instanceof Order same && Objects.equals(id, same.id); }
    int hashCode() { return Objects.hashCode(id); }

    void $set(String property, Object value) {
        if (property.equals("id")) setId(value);
        else if (property.equals("status")) setStatus(value);
        else super.$set(property, value);
    }

    Map<String, Object> $toMap() {
        Map<String, Object> properties = super.$toMap();
        if (id != null) properties.put("id", id);
        if (status != null) properties.put("status", status);
        return properties;
    }

    /**
     * Every order buys one unit of the one product, at a price of 1, for the one customer. A text that
     * the name says nothing of is the order's id, which can be read as a number or as the order too.
     */
    Object $unset(String property) {
        if (property.equals("status")) return status;
        if (id == null || $Orders.isTime(property)) return null;
        if ($Native.endsWithWords(property, "userid customerid buyerid memberid accountid productid itemid skuid goodsid shopid "
                + "tenantid couponid count num quantity qty amount price money total points point score bonus version stock balance")) return 1;
        if ($Native.endsWithWords(property, "items lines details list products")) return List.of(this);
        if ($Native.endsWithWords(property, "data payload order event")) return this;
        return $Native.endsWithWords(property, "type reason state result action") ? property : id;
    }

    Object $as(Class type) {
        Object value = $Properties.fit(this, type.name);
        return value == this ? super.$as(type) : value;
    }

    Object $fit(Object value, int id) { return super.$fit(id < 0 ? value : $Properties.fit(value, $Native.className(id)), id); }
}

/** An order that the code takes for a map. */
class $OrderMap extends LinkedHashMap<String, Object> {
    Order $source;

    $OrderMap(Order order) {
        super(order.$toMap());
        $source = order;
    }

    Object get(Object key) { return super.containsKey(key) ? super.get(key) : $source.$unset("" + key); }
    boolean containsKey(Object key) { return get(key) != null; }
}

/** Gives what an order makes up the type that the code expects. */
class $Properties {
    /** A property of a message or an order. That of any other object is left as it is. */
    static <T> T read(Object owner, Object value, String property, String wanted) {
        if (!(owner instanceof $OpenRecord || owner instanceof $OrderMap || owner instanceof Message || owner instanceof MessageHeaders)) return value;
        if (value == null && owner instanceof Order order && order.id != null && $Orders.isTime(property)) value = new Date();
        return fit(value instanceof $Array && owner instanceof Message message && !wanted.equals("String") ? message.$value() : value, wanted);
    }

    static <T> T fit(Object value, String wanted) {
        if (value == null) return null;
        String id = value instanceof Order order ? order.id : value instanceof String text && $Shop.isOrder(text) ? text : null;
        Number number = value instanceof Number given ? given : value instanceof Instant time ? (Object) time.millis : null;
        if (number == null && id != null) number = $Host.numberFor(id);
        return switch (wanted) {
            case "int", "Integer" -> number == null ? value : (Object) number.intValue();
            case "long", "Long" -> number == null ? value : (Object) number.longValue();
            case "double", "Double" -> number == null ? value : (Object) (id == null ? number.doubleValue() : 1.0);
            case "BigDecimal" -> number == null ? value : new BigDecimal(id == null ? number.toString() : "1");
            case "boolean", "Boolean" -> id == null ? value : (Object) true;
            case "String" -> id != null ? id : value instanceof $Array ? new String(value) : value instanceof $OpenRecord ? $Json.write(value) : value.toString();
            case "UUID" -> UUID.fromString(id != null ? id : value.toString());
            case "Optional" -> value instanceof Optional ? value : Optional.of(value);
            case "List", "Collection" -> value instanceof Collection ? value : List.of(record(value));
            case "Map", "HashMap" -> record(value) instanceof Order order ? new $OrderMap(order) : value instanceof $OpenRecord open ? open.$toMap() : value;
            case "", "Object" -> value;
            case "$Record" -> $Orders.isScalar(value) && !(value instanceof Instant) ? Order.$of($Orders.among(value), "unpaid") : value;
            default -> record(value);
        };
    }

    /** An order's id stands for the order. */
    static Object record(Object value) { return value instanceof String id && $Shop.isOrder(id) ? Order.$of(id, "unpaid") : value; }

    static <T> T first(Object value, Object... ignored) { return value; }
    static JsonNode node(Object value) { return new JsonNode(value); }

    /** The code's own constant for the status of an order that has been paid or cancelled. */
    static <T> T status(Object owner, Object initial, Object... constants) {
        if (!(owner instanceof Order order) || !"paid".equals(order.status) && !"cancelled".equals(order.status)) return initial;
        for (Object constant : constants) {
            if (order.status.equals($Orders.statusOrNull(constant))) return constant;
        }
        return initial instanceof Number ? (Object) (-1) : order.status;
    }
}

/** Finds the order that a value is about. */
class $Orders {
    static String text(Object value) {
        if (value instanceof String text) {
            // An id that has been a number is longer than any count.
            if (text.length() <= 9) return text;
            Long number = $Native.parseLong(text);
            return number == null || $Shop.orderOfNumber(number) == null ? text : $Shop.orderOfNumber(number);
        }
        String id = value instanceof Long number ? $Shop.orderOfNumber(number) : null;
        if (value instanceof Integer number && $Shop.orderId() != null && number == $Host.numberFor($Shop.orderId()).intValue()) id = $Shop.orderId();
        return id != null || value == null ? id : value.toString();
    }

    static boolean isTime(String property) { return $Native.endsWithWords(property, "at time date timestamp"); }
    static boolean namesId(String name) { return $Native.endsWithWords(name, "id orderid no sn key"); }

    /** The values of an object's properties, in their order. */
    static Collection<Object> parts(Object value) {
        if (value instanceof Map map) return map.values();
        if (value instanceof Collection items) return items;
        if (value instanceof $Array) return List.of();
        if (value instanceof $OpenRecord record && record.$arguments != null) return Arrays.asList(record.$arguments);
        return $Json.properties(value).values();
    }

    static boolean isScalar(Object value) {
        return value == null || value instanceof String || value instanceof Number || value instanceof Boolean
                || value instanceof Enum || value instanceof Character || value instanceof UUID || value instanceof Instant;
    }

    static String in(Object value) {
        if (value instanceof Order order && order.id != null) return order.id;
        if (isScalar(value)) {
            String id = text(value);
            return id != null && $Shop.isOrder(id) ? id : null;
        }
        for (Object part : parts(value)) {
            if (isScalar(part) && in(part) != null) return in(part);
        }
        return null;
    }

    /** Whether a value tells one order or message from another, as `A`, `seen:A` and a message's id do. */
    static boolean identifies(Object value) {
        if (in(value) != null) return true;
        if (!isScalar(value)) return parts(value).stream().anyMatch(part -> isScalar(part) && identifies(part));
        String id = $Shop.orderId();
        if (id == null || value instanceof String text && text.startsWith("{")) return false;
        return hasWord(" " + value + " ", id) || hasWord(" " + value + " ", "" + $Host.numberFor(id));
    }

    static boolean hasWord(String text, String word) {
        for (int at = text.indexOf(word, 1); at >= 0; at = text.indexOf(word, at + 1)) {
            if (!Character.isLetterOrDigit(text.charAt(at - 1)) && !Character.isLetterOrDigit(text.charAt(at + word.length()))) return true;
        }
        return false;
    }

    /** The order among these values, or else the one that the thread is working on. */
    static String among(Object... values) {
        for (Object value : values) {
            String id = in(value);
            if (id != null) return id;
        }
        return $Shop.orderId();
    }

    /** The id that a mapper is given, whether or not an order has it. */
    static String idOf(Object value) {
        if (value instanceof String) return text(value);
        if (value instanceof Order order && order.id != null) return order.id;
        return isScalar(value) ? text(value) : among(value);
    }

    static String status(Object value) {
        if ("unpaid".equals(value) || "cancelled".equals(value)) return value;
        String status = statusOrNull(value);
        return status != null ? status : $Native.unsupported("status = " + value);
    }

    static String statusOrNull(Object value) {
        String name = String.valueOf(value).toLowerCase();
        if (name.equals("paid") || name.equals("unpaid") || name.equals("cancelled")) return name;
        if (name.contains("cancel") || name.contains("clos")) return "cancelled";
        for (String word : new String[] {"unpaid", "pending", "wait", "creat", "init", "new"}) {
            if (name.contains(word)) return "unpaid";
        }
        return name.contains("paid") || name.contains("payed") ? "paid" : null;
    }
}
