// Stand-ins for the calls of pasted code, as `[calls]` reads them.

class $Readings {
    static Object nothing(Object... arguments) { return new $Success(arguments); }

    static Object remote(String name, Object... arguments) {
        $Shop.remote(name);
        return new $Success(arguments);
    }

    static Object randomUUID(Object... arguments) { return UUID.randomUUID(); }
    static Object toJSONString(Object... arguments) { return $Json.write(arguments.length > 0 ? arguments[0] : null); }

    static Object parseObject(Object... arguments) {
        Object source = arguments.length > 0 ? arguments[0] : $Shop.orderId();
        if (source instanceof Message message) return message.$value();
        if (source instanceof ConsumerRecord record) return record.$message.$value();
        return source instanceof String || source instanceof $Array ? JSON.parse(source) : source;
    }

    static int deductOnce(Object... arguments) {
        String id = $Orders.among(arguments);
        return new TransactionTemplate().execute(
                status -> new $Table("deduction_record").insertIgnore(id) == 0 ? 1 : new $StockMapper().deduct(id));
    }

    /** The first argument that can be a key, or else the order's id. */
    static Object key(Object... arguments) {
        for (Object argument : arguments) {
            if ($Orders.identifies(argument)) return argument;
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

    /** A member of a set, a field of a hash and a key after a prefix each become a key of their own. */
    static Object redis(RedisTemplate redis, String command, String call, Object... arguments) {
        boolean hasTwoParts = call.startsWith("opsForSet") || call.startsWith("opsForHash") || call.contains(".h") && !call.contains(".has");
        if (arguments.length > 1 && (hasTwoParts || !$Orders.identifies(arguments[0]) && !(arguments[0] instanceof String))) {
            Object[] rest = Arrays.asList(arguments).subList(1, arguments.length).toArray();
            rest[0] = arguments[0] + ":" + rest[0];
            arguments = rest;
        }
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
}

/** Gives what a stand-in returns the type that the code takes it for. */
class $Results {
    static boolean isPositive(Object result) {
        return result instanceof Boolean yes ? yes : result instanceof Number count ? count.longValue() > 0 : result != null;
    }

    /** What a lookup has found. As an object, a no is null. */
    static <T> T found(Object result, String wanted) {
        if (result == null && (wanted.equals("Integer") || wanted.equals("Long") || wanted.equals("Boolean"))) return null;
        boolean isCount = result instanceof Boolean || result instanceof Number;
        if (isCount && wanted.equals("String")) return result instanceof Number || isPositive(result) ? "" + result : null;
        if (!isCount || isPlain(wanted)) return plain(result, wanted);
        return plain(isPositive(result) ? Order.$of($Shop.orderId(), "unpaid") : null, wanted);
    }

    /** A row that was found, which is never a bare key, since the code may ask it for properties. */
    static <T> T row(Object value, String wanted) {
        if (wanted.equals("String") && value instanceof Order order) return order.status;
        boolean isColumn = wanted.equals("String") || wanted.equals("Integer") && value instanceof Number;
        if (value == null || isColumn || !$Orders.isScalar(value)) return found(value, wanted);
        Order row = Order.$of($Shop.orderId(), "unpaid");
        if (!$Orders.identifies(value)) row.status = value.toString();
        return found(row, wanted);
    }

    /** How a change has gone. As an object, it can be asked whether it succeeded. */
    static <T> T outcome(Object result, String wanted) {
        if (wanted.isEmpty()) return result;
        if (wanted.equals("String") && result instanceof Boolean done) return done ? "OK" : null;
        if (wanted.equals("String")) return "" + result;
        if (result instanceof UUID) return wanted.equalsIgnoreCase("long") ? (Object) ($Host.random() >>> 1) : plain(result, wanted);
        if (isPlain(wanted) || wanted.equals("Object") || !$Orders.isScalar(result)) return plain(result, wanted);
        $Success outcome = new $Success();
        outcome.$hasFailed = !isPositive(result);
        return plain(outcome, wanted);
    }

    static boolean isPlain(String wanted) {
        return wanted.isEmpty() || $Native.endsWithWords(wanted, "boolean int integer long double localtransactionstate");
    }

    static <T> T plain(Object result, String wanted) {
        boolean isPositive = isPositive(result);
        return switch (wanted) {
            case "boolean", "Boolean" -> isPositive;
            case "int", "Integer", "long", "Long", "double", "Double", "BigDecimal" -> $Properties.fit(result instanceof Number ? result : isPositive ? 1 : 0, wanted);
            case "Optional" -> Optional.ofNullable(result);
            case "List", "Collection" -> result == null ? List.of() : $Properties.fit(result, wanted);
            case "LocalTransactionState" -> isPositive ? LocalTransactionState.COMMIT_MESSAGE : LocalTransactionState.UNKNOW;
            case "RocketMQLocalTransactionState" -> isPositive ? RocketMQLocalTransactionState.COMMIT : RocketMQLocalTransactionState.UNKNOWN;
            default -> $Properties.fit(result, wanted);
        };
    }
}

/** The result of a call that stands for nothing here. It has succeeded, and has its order's properties. */
class $Success extends Order {
    boolean $hasFailed;
    Object[] $given;

    $Success(Object... arguments) {
        $class = "Result";
        $given = arguments;
        id = $Shop.orderId();
        status = "unpaid";
    }

    Object $unset(String property) { return property.startsWith("success") || property.equals("ok") ? (Object) !$hasFailed : super.$unset(property); }

    /** What the call was given, since a text that is made of a key must tell one key from another. */
    String toString() {
        String text = null;
        for (Object argument : $given) {
            if (argument != null && $Orders.isScalar(argument)) text = text == null ? "" + argument : text + ":" + argument;
        }
        return text == null ? "" + $Orders.among($given) : text;
    }
}
