// What compiled code calls for the constructs that are more than an instruction.

class $Switch {
    static Object selector(Object value) { return Objects.requireNonNull(value); }
    static native boolean matches(Object selector, Object value);
}

class $Enums {
    static <E> E name(Enum constant, String name, int ordinal) {
        constant.$name = name;
        constant.$ordinal = ordinal;
        return constant;
    }

    static <E> E find(Enum[] constants, String name) {
        for (Enum constant : constants) {
            if (name.equals(constant.name())) return constant;
        }
        throw new IllegalArgumentException("No enum constant " + name);
    }
}

class $Resources {
    static void close(AutoCloseable resource, Throwable failure) {
        try {
            if (resource != null) resource.close();
        } catch (Throwable second) {
            if (failure == null) throw second;
        }
    }
}

/** For the methods of records and of Lombok's classes. */
class $Values {
    static boolean areEqual(Object[] one, Object[] other) { return Arrays.equals(one, other); }

    static int hash(Object[] values) {
        int hash = 0;
        for (Object value : values) hash = 31 * hash + Objects.hashCode(value);
        return hash;
    }

    static String list(String[] names, Object[] values) {
        String text = "";
        for (int i = 0; i < names.length; i++) text += (i > 0 ? ", " : "") + names[i] + "=" + values[i];
        return text;
    }

    /** An object whose fields have their initial values, and on which no constructor has run. */
    static <T> T blank(Class<T> type) {
        T object = $Native.allocate(type.$id);
        object.$initializeFields();
        return object;
    }
}

/** An object of a data class that the code does not declare. It has whatever properties are set. */
class $OpenRecord {
    String $class;
    Map<String, Object> $properties;
    /** What its constructor was given, which no getter can be matched with. */
    Object[] $arguments;
    boolean $isBuilder;

    static $OpenRecord of(String name, Object... arguments) {
        $OpenRecord record = new $OpenRecord();
        record.$class = name;
        record.$arguments = arguments.length > 0 ? arguments : null;
        return record;
    }

    /** A cast in the reader's code, whose value has turned out not to be an instance. */
    static Object cast(Object value, Class type) {
        if (value == null) return null;
        if (value instanceof $OpenRecord record) return record.$as(type);
        String from = value.getClass().getName();
        throw new ClassCastException(from + " cannot be cast to " + type.getName());
    }

    $OpenRecord $building() {
        $isBuilder = true;
        return this;
    }

    Map<String, Object> $toMap() {
        if ($properties == null) $properties = new LinkedHashMap<>();
        return $properties;
    }

    void $set(String property, Object value) { $toMap().put(property, value); }

    Object $get(String property) {
        if ($properties != null && $properties.containsKey(property)) return $properties.get(property);
        return $unset(property);
    }

    Object $unset(String property) {
        return $arguments == null ? null : $Native.unknownCall($class + "." + property);
    }

    /** The record as an object of a class that the code does declare, field by field. */
    Object $as(Class type) {
        if (type.$id < 0 || type.isInstance(this)) return this;
        Object object = $Values.blank(type);
        String[] names = $Native.fieldNames(object);
        for (int i = 0; i < names.length; i++) {
            Object value = names[i].startsWith("$") ? null : $get(names[i]);
            if (value != null) value = $fit(value, $Native.fieldClass(object, i));
            if (value != null) $Native.setField(object, i, value);
        }
        return object;
    }

    /** A property as a value for a field of this class, or null. */
    Object $fit(Object value, int id) {
        if (id < 0 || $Native.isInstance(id, value)) return value;
        return value instanceof $OpenRecord record ? record.$as(Class.of(id)) : null;
    }

    /** Getters, setters and the methods of a builder. */
    Object $missing(String method, Object[] arguments) {
        if (arguments.length == 1 && ($isBuilder || method.startsWith("set"))) {
            $set($property(method, "set"), arguments[0]);
            return this;
        }
        if (arguments.length > 0) return $Native.unknownCall($class + "." + method);
        if (method.equals("build")) {
            $isBuilder = false;
            return this;
        }
        if (method.startsWith("is")) return Boolean.TRUE.equals($get($property(method, "is")));
        if (method.startsWith("get")) return $get($property(method, "get"));
        return $Native.unknownCall($class + "." + method);
    }

    static String $property(String method, String verb) {
        int at = verb.length();
        if (!method.startsWith(verb) || method.length() == at || !Character.isUpperCase(method.charAt(at))) {
            return method;
        }
        return method.substring(at, at + 1).toLowerCase() + method.substring(at + 1);
    }

    String toString() { return $class + $toMap(); }
}

/** The superclass of the exceptions that the code does not declare. */
class $OpenException extends RuntimeException {
    $OpenException(Object... parts) { super(parts); }
}
