// The helper classes of Spring, Apache Commons, Hutool and MyBatis-Plus that listeners often use.

class StringUtils {
    static boolean isEmpty(Object text) { return text == null || text.toString().isEmpty(); }
    static boolean isBlank(Object text) { return text == null || text.toString().isBlank(); }
    static boolean isNotEmpty(Object text) { return !isEmpty(text); }
    static boolean isNotBlank(Object text) { return !isBlank(text); }
    static boolean hasText(Object text) { return !isBlank(text); }
    static boolean hasLength(Object text) { return !isEmpty(text); }
    static boolean equals(Object one, Object other) { return Objects.equals(one, other); }
}

class StrUtil extends StringUtils {}

class CollectionUtils {
    static boolean isEmpty(Collection items) { return items == null || items.isEmpty(); }
    static boolean isNotEmpty(Collection items) { return !isEmpty(items); }
}

class CollUtil extends CollectionUtils {}

class ObjectUtils extends Objects {
    static boolean isEmpty(Object value) { return value instanceof Collection items ? items.isEmpty() : StringUtils.isEmpty(value); }
    static boolean isNotEmpty(Object value) { return !isEmpty(value); }
    static boolean isNotNull(Object value) { return value != null; }
}

class ObjectUtil extends ObjectUtils {}

class Assert {
    static void isTrue(boolean holds, Object... message) { if (!holds) throw new IllegalArgumentException(message); }
    static void state(boolean holds, Object... message) { if (!holds) throw new IllegalStateException(message); }
    static void notNull(Object value, Object... message) { isTrue(value != null, message); }
    static void hasText(Object text, Object... message) { isTrue(StringUtils.hasText(text), message); }
}

/** A condition on a table's key. It keeps the values that columns must equal, and the key is among them. */
class QueryWrapper<T> extends $OpenRecord {
    QueryWrapper(Object... entity) { $class = "QueryWrapper"; }
    QueryWrapper<T> lambda() { return this; }

    QueryWrapper<T> eq(Object column, Object value) {
        $set("column" + $toMap().size(), value);
        return this;
    }
}

class LambdaQueryWrapper<T> extends QueryWrapper<T> {
    LambdaQueryWrapper(Object... entity) {}
}

class Wrappers {
    static <T> QueryWrapper<T> query(Object... entity) { return new QueryWrapper<>(); }
    static <T> LambdaQueryWrapper<T> lambdaQuery(Object... entity) { return new LambdaQueryWrapper<>(); }
}
