// The mappers: the two tables that the checker reads, and any number of the reader's own.

class $OrderMapper {
    int insert(Object order) {
        if ($Shop.insertOrder($Orders.idOf(order))) return 1;
        throw new DuplicateKeyException("orders");
    }

    Order selectById(Object id) {
        String status = $Shop.orderStatus($Orders.idOf(id));
        return status == null ? null : Order.$of($Orders.idOf(id), status);
    }

    boolean exists(Object id) { return $Shop.orderStatus($Orders.idOf(id)) != null; }
    int updateStatus(Object id, Object to) { return $Shop.updateStatus($Orders.idOf(id), null, $Orders.status(to)); }

    int updateStatus(Object id, Object from, Object to) {
        return $Shop.updateStatus($Orders.idOf(id), $Orders.status(from), $Orders.status(to));
    }
}

class $StockMapper {
    /** The work that comes before the deduction, for code that does something in between. */
    void prepare(Object id) { $Shop.prepare($Orders.idOf(id)); }

    int deduct(Object id) {
        prepare(id);
        $Shop.deduct();
        return 1;
    }

    int giveBack(Object id) {
        $Shop.giveBack($Orders.idOf(id));
        return 1;
    }

    void giveBackOnce(Object id) { $Shop.giveBackOnce($Orders.idOf(id)); }
    int deducted(Object id) { return $Shop.deducted($Orders.idOf(id)); }
}

/** A table with a unique key and one other column. A row that is an object is kept as its JSON. */
class $Table {
    static final String OBJECT = "\0";
    String name;

    $Table(String name) { this.name = name; }

    /** An object's key is the first of its properties that tells one order or message from another. */
    static String keyOf(Object value) {
        if (value instanceof String) return $Orders.text(value);
        if (value == null) throw new DataIntegrityViolationException("the key is null");
        if ($Orders.isScalar(value)) return $Orders.text(value);
        for (Object part : $Orders.parts(value)) {
            if ($Orders.identifies(part)) return keyOf(part);
        }
        return $Native.unsupported("key = " + value);
    }

    static Object stored(Object value) {
        if (value instanceof String || value instanceof Integer || value instanceof Long || value instanceof Boolean) return value;
        if (value == null) throw new DataIntegrityViolationException("the value is null");
        return value instanceof Instant time ? time.millis : $Orders.isScalar(value) ? value.toString() : OBJECT + $Json.write(value);
    }

    static Object loaded(Object value) {
        return value instanceof String text && text.startsWith(OBJECT) ? $Json.read(text.substring(1)) : value;
    }

    int insert(Object key) { return insert(key, key); }
    int insertIgnore(Object key) { return insertIgnore(key, key); }

    int insert(Object key, Object value) {
        if ($Shop.insert(name, keyOf(key), stored(value), true)) return 1;
        throw new DuplicateKeyException(name);
    }

    int insertIgnore(Object key, Object value) { return $Shop.insert(name, keyOf(key), stored(value), false) ? 1 : 0; }
    boolean exists(Object key) { return key != null && $Shop.select(name, keyOf(key), false) != null; }
    <T> T selectById(Object key) { return key == null ? null : loaded($Shop.select(name, keyOf(key), false)); }
    <T> T selectForUpdate(Object key) { return loaded($Shop.select(name, keyOf(key), true)); }
    List<String> selectByValue(Object value) { return Arrays.asList($Shop.selectByValue(name, stored(value))); }
    int update(Object key, Object to) { return $Shop.update(name, keyOf(key), null, stored(to)); }
    int update(Object key, Object from, Object to) { return $Shop.update(name, keyOf(key), stored(from), stored(to)); }
    int deleteById(Object key) { return $Shop.delete(name, keyOf(key)); }
}
