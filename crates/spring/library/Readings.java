// Stand-ins for the calls of pasted code, as `[calls]` reads them, and common helper classes.

class $Readings {
    static Object nothing(Object... arguments) { return new $Success(); }

    static Object remote(String name, Object... arguments) {
        $Shop.remote(name);
        return new $Success();
    }

    /** The first argument that can be a key, or else the order's id. */
    static Object key(Object... arguments) {
        for (Object argument : arguments) {
            if ($Orders.in(argument) != null || argument instanceof String text && text.contains("" + $Shop.orderId())) return argument;
        }
        return $Shop.orderId();
    }

    /** The argument after the key, or else the key. */
    static Object value(Object... arguments) {
        for (int i = 0; i + 1 < arguments.length; i++) {
            if (arguments[i] == key(arguments) && arguments[i + 1] != null) return arguments[i + 1];
        }
        return key(arguments);
    }

    /** The statuses are the arguments that are not the order, or else a property, or else in the name. */
    static int updateStatus(String method, Object... arguments) {
        List<Object> statuses = valuesBeside(arguments);
        for (Object argument : arguments) {
            if (!$Orders.isScalar(argument) && statuses.isEmpty()) statuses.add($Json.properties(argument).get("status"));
        }
        String name = method.toLowerCase();
        if (statuses.isEmpty() || name.contains("cancel") || name.contains("clos")) {
            statuses = List.of(name.contains("pay") ? "paid" : name);
        }
        String id = $Orders.among(arguments);
        $OrderMapper orders = new $OrderMapper();
        return statuses.size() == 1 ? orders.updateStatus(id, statuses.get(0)) : orders.updateStatus(id, statuses.get(0), statuses.get(1));
    }

    static int update($Table table, String method, Object... arguments) {
        Object key = key(arguments);
        List<Object> values = valuesBeside(arguments);
        if (values.size() > 1) return table.update(key, values.get(0), values.get(1));
        return table.update(key, !values.isEmpty() ? values.get(0) : $Orders.isScalar(key) ? method : key);
    }

    static List<Object> valuesBeside(Object[] arguments) {
        List<Object> values = new ArrayList<>();
        for (Object argument : arguments) {
            if (argument != null && $Orders.isScalar(argument) && argument != key(arguments)) values.add(argument);
        }
        return values;
    }

    /** A bare number is a lifetime in seconds, as in Redis's own commands. */
    static Duration life(Object... arguments) {
        Object last = arguments.length > 1 ? arguments[arguments.length - 1] : null;
        if (last instanceof Duration life) return life;
        if (last instanceof TimeUnit unit) return Duration.ofMillis(unit.toMillis(arguments[arguments.length - 2]));
        return last instanceof Number seconds && arguments.length > 2 ? Duration.ofSeconds(seconds.longValue()) : Duration.ofMillis(-1);
    }

    static int insert($Table table, boolean failsOnDuplicate, Object... arguments) {
        Object key = key(arguments);
        return failsOnDuplicate ? table.insert(key, value(arguments)) : table.insertIgnore(key, value(arguments));
    }

    static Object redis(RedisTemplate redis, String command, Object... arguments) {
        Object key = arguments.length > 0 ? arguments[0] : $Shop.orderId();
        Object value = arguments.length > 1 && arguments[1] != null ? arguments[1] : "1";
        return switch (command) {
            case "get" -> redis.opsForValue().get(key);
            case "hasKey" -> redis.hasKey(key);
            case "delete" -> redis.delete(key);
            case "expire" -> redis.expire(key, value instanceof Number seconds && arguments.length == 2 ? Duration.ofSeconds(seconds.longValue()) : life(arguments));
            case "increment" -> redis.opsForValue().increment(key);
            case "decrement" -> redis.opsForValue().decrement(key);
            default -> redis.opsForValue().$set(key, value, life(arguments).toMillis(), command.equals("setIfAbsent"));
        };
    }

    static Object send(RocketMQTemplate template, Object... arguments) { return template.syncSend(null, payload(arguments)); }

    static Object sendMessageInTransaction(RocketMQTemplate template, Object... arguments) {
        return template.sendMessageInTransaction(null, payload(arguments), Order.$of($Orders.among(arguments), "unpaid"));
    }

    static Object payload(Object... arguments) {
        for (Object argument : arguments) {
            if (argument instanceof Message || !$Orders.isScalar(argument) && $Orders.in(argument) != null) return argument;
        }
        return $Shop.orderId();
    }

    /** What was found, as the type that the code takes it for. */
    static Object fit(Object result, String wanted) {
        boolean isPositive = result instanceof Boolean yes ? yes : result instanceof Number count ? count.longValue() > 0 : result != null;
        return switch (wanted) {
            case "boolean", "Boolean" -> isPositive;
            case "int", "Integer" -> result instanceof Number count ? count.intValue() : isPositive ? 1 : 0;
            case "long", "Long" -> result instanceof Number count ? count.longValue() : isPositive ? 1L : 0L;
            case "Optional" -> Optional.ofNullable(isPositive ? result : null);
            case "List" -> result instanceof List ? result : isPositive ? List.of(result) : List.of();
            case "String" -> result instanceof $Success ? "ok" : result;
            default -> result;
        };
    }

    /** A row that was found, which is never a bare key, since the code may ask it for properties. */
    static Object row(Object value, String wanted) {
        boolean isPlain = wanted.equals("String") || wanted.equals("Integer") && value instanceof Number;
        if (value == null && (wanted.equals("Integer") || wanted.equals("Long") || wanted.equals("Boolean"))) return null;
        if (value == null || isPlain || !$Orders.isScalar(value)) return fit(value, wanted);
        return fit(Order.$of($Shop.orderId(), value.toString()), wanted);
    }
}

/** The result of a call that stands for nothing here. It says yes to every question. */
class $Success extends $OpenRecord {
    $Success() { $class = "Result"; }
    Object $unset(String property) { return property.equals("success") || property.equals("ok") ? true : $Native.unknownCall("Result." + property); }
}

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
