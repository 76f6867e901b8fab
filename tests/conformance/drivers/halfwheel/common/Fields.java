package halfwheel.common;

import java.lang.reflect.Field;

/** Private fields of the real classes, for what their interfaces do not show. */
public final class Fields {
    private Fields() {}

    @SuppressWarnings("unchecked")
    public static <T> T get(Object owner, String name) {
        try {
            return (T) field(owner, name).get(owner);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static void set(Object owner, String name, Object value) throws ReflectiveOperationException {
        field(owner, name).set(owner, value);
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
