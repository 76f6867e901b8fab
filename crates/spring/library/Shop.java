// What the beans ask of the simulation. The shop's `beans` module answers each.

class $Shop {
    static native String orderId();
    static native boolean isOrder(String text);
    static native String orderOfNumber(long number);
    static native String listener();
    static native String body();
    static native String tag();
    static native String topic();
    static native String messageId();
    static native int attempts();
    static native String checkTimes();
    static native void log();

    static native void begin();
    static native void finishWork();
    static native void commit();
    static native void afterCommit();
    static native void rollBack(String why);

    static native boolean insertOrder(String id);
    static native String orderStatus(String id);
    static native int updateStatus(String id, String from, String to);
    static native void prepare(String id);
    static native void deduct();
    static native void giveBack(String id);
    static native void giveBackOnce(String id);
    static native int deducted(String id);

    static native boolean insert(String table, String key, Object value, boolean failsOnDuplicate);
    static native Object select(String table, String key, boolean locks);
    static native String[] selectByValue(String table, Object value);
    static native int update(String table, String key, Object from, Object to);
    static native int delete(String table, String key);

    static native Object redisGet(String key);
    static native boolean redisSet(String key, Object value, long millis, boolean onlyIfAbsent);
    static native long redisAdd(String key, long amount);
    static native boolean redisExpire(String key, long millis, Object onlyIfValue);
    static native boolean redisDelete(String key, Object onlyIfValue);

    static native void send(String topic, String tag, String id, String body, int level, long millis);
    static native void sendHalf(String topic, String tag, String id, String body);
    static native void listenerThrew(String exception);
    static native void end(int state);
    static native boolean takeProducer();
    static native void kafkaInit();
    static native void kafkaBegin();
    static native void kafkaSend(String id, String body);
    static native void kafkaEnd(boolean commits);
    static native boolean isInKafkaTransaction();
    static native void remote(String name);

    static native void release(String id, boolean waits);
    static native boolean selectReleases();
    static native void markReleased(String id);
    static native void appendOutbox(String id);
    static native boolean selectOutbox();
    static native boolean claim();
    static native void markSent();
    static native void recordFailure();
    static native boolean nextRow();
}

class Logger {
    void info(Object... parts) { $Shop.log(); }
    void trace(Object... parts) { info(parts); }
    void debug(Object... parts) { info(parts); }
    void warn(Object... parts) { info(parts); }
    void error(Object... parts) { info(parts); }
    boolean isDebugEnabled() { return false; }
    boolean isInfoEnabled() { return true; }
}

class LoggerFactory {
    static Logger getLogger(Object name) { return new Logger(); }
}

/** The type of an injected field that the code gives no class for. Every call on it needs a reading. */
class $Foreign {}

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
    String getId() { return id; }
    String getStatus() { return status; }
    Order setId(Object value) { id = $Orders.text(value); return this; }
    Order setStatus(Object value) { status = $Orders.text(value); return this; }
    boolean equals(Object other) { return other instanceof Order same && Objects.equals(id, same.id); }
    int hashCode() { return Objects.hashCode(id); }

    Map<String, Object> $toMap() {
        Map<String, Object> properties = super.$toMap();
        if (id != null) properties.put("id", id);
        if (status != null) properties.put("status", status);
        return properties;
    }

    /** Every order buys one unit of the one product, at a price of 1, for the one customer. */
    Object $unset(String property) {
        String name = property.toLowerCase();
        if (name.equals("status")) return status;
        if ($Orders.namesId(name)) return id;
        if ($Orders.endsWithAny(name, "time", "at", "date", "timestamp")) return null;
        if ($Orders.endsWithAny(name, "id", "count", "num", "number", "quantity", "qty", "amount", "price", "money",
                "total", "points", "point", "score", "bonus", "version")) return 1;
        return property;
    }

    Object $as(Class type) { return type == String.class || type == Long.class ? id : super.$as(type); }
}

/** Finds the order that a value is about. */
class $Orders {
    static String text(Object value) {
        String id = value instanceof Long number ? $Shop.orderOfNumber(number) : null;
        return id != null || value == null ? id : value.toString();
    }

    static boolean endsWithAny(String name, String... endings) {
        for (String ending : endings) {
            if (name.endsWith(ending)) return true;
        }
        return false;
    }

    static boolean namesId(String name) {
        return name.equals("id") || name.equals("key") || endsWithAny(name, "orderid", "orderno", "ordersn", "ordercode",
                "ordernumber", "txid", "txno", "transactionid", "bizid", "bizno", "bizkey", "businessid", "businesskey",
                "eventid", "msgid", "messageid", "requestid", "uuid");
    }

    /** The values of an object's properties, in their order. */
    static Collection<Object> parts(Object value) {
        if (value instanceof Map map) return map.values();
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

    /** The order among these values, or else the one that the thread is working on. */
    static String among(Object... values) {
        for (Object value : values) {
            String id = in(value);
            if (id != null) return id;
        }
        return $Shop.orderId();
    }

    /** The id that a mapper is given, whether or not an order has it. */
    static String idOf(Object value) { return isScalar(value) ? text(value) : among(value); }

    static String status(Object value) {
        String name = String.valueOf(value).toLowerCase();
        if (name.equals("paid") || name.equals("unpaid") || name.equals("cancelled")) return name;
        if (name.contains("cancel") || name.contains("clos")) return "cancelled";
        for (String word : new String[] {"unpaid", "pending", "wait", "creat", "init", "new"}) {
            if (name.contains(word)) return "unpaid";
        }
        return name.contains("paid") || name.contains("payed") ? "paid" : $Native.unsupported("status = " + value);
    }
}

class OrderDeclinedException extends RuntimeException {
    OrderDeclinedException(Object... parts) { super(parts); }
}

class SoldOutException extends RuntimeException {
    SoldOutException(Object... parts) { super(parts); }
}

/** A job's rows, which it works through on its one thread. */
class $Rows implements Iterable<String>, Iterator<String> {
    boolean hasRow;
    boolean isTaken;

    $Rows(boolean hasRow) { this.hasRow = hasRow; }
    Iterator<String> iterator() { return this; }

    boolean hasNext() {
        if (isTaken) hasRow = $Shop.nextRow();
        isTaken = false;
        return hasRow;
    }

    String next() {
        isTaken = true;
        return $Shop.orderId();
    }
}

/** The built-in message table. A relay's calls are about the row that its loop is at. */
class $OutboxRepository {
    void append(Object order) { $Shop.appendOutbox($Orders.idOf(order)); }
    Iterable<String> selectDue() { return new $Rows($Shop.selectOutbox()); }
    boolean claim(String orderId) { return $Shop.claim(); }
    void markSent(String orderId) { $Shop.markSent(); }
    void retryLater(String orderId) { $Shop.recordFailure(); }
}

class $ReleaseRepository {
    Iterable<String> selectPending() { return new $Rows($Shop.selectReleases()); }
    void delete(String orderId) { $Shop.markReleased(orderId); }
}

class $StockClient {
    void release(String orderId) { $Shop.release(orderId, true); }
    void releaseOneWay(String orderId) { $Shop.release(orderId, false); }
}
