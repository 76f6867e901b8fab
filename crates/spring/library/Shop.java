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
    void warning(Object text) { info(text); }
    void severe(Object text) { info(text); }
    static Logger getLogger(Object name) { return new Logger(); }
}

class LoggerFactory extends Logger {}

class LogManager extends Logger {}

/** The type of an injected field that the code gives no class for. Every call on it needs a reading. */
class $Foreign {}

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
