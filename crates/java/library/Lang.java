// The roots of the class hierarchy. A name that begins with `$` is hidden from the reader's code.

/** What the library needs of the host. */
class $Host {
    static native long now();
    static native long random();
    static native void sleep(long millis);
    static native void print(String text);
    /** The same number for as long as the thread runs, and no other thread's. */
    static native long thread();
    /** Waits for `unpark`, or for this long unless it is negative. */
    static native void park(long millis);
    /** Wakes every parked thread of the process. */
    static native void unpark();
    /** The number that stands for a text that is not one, such as an id, or null. */
    static native Long numberFor(String text);
    /** Starts a thread at `$Tasks.runNext`. */
    static native void spawn();
}

/** What the machine answers itself. */
class $Native {
    static native String copyOfString(String text);
    static native String stringOfArray(Object bytesOrChars);
    static native String replace(String text, String part, String by);
    /** Whether the last words of a name are among the endings, which are in lower case and parted by spaces. */
    static native boolean endsWithWords(String name, String endings);
    static native boolean isLetter(char unit);
    static native Long parseLong(String text);
    static native Double parseDouble(String text);
    static native long bits(Object box);
    static native <T> T resize(T array, int length);
    static native int classOf(Object value);
    static native String className(int id);
    static native boolean isInstance(int id, Object value);
    static native <T> T allocate(int id);
    static native String[] fieldNames(Object object);
    static native int fieldClass(Object object, int index);
    static native Object getField(Object object, int index);
    static native void setField(Object object, int index, Object value);
    static native <T> T threadLocals();
    static native void setThreadLocals(Object table);
    static native <T> T threadContext();
    static native void setThreadContext(Object context);
    static native <T> T unsupported(String what);
    static native <T> T unknownCall(String call);
}

class Object {
    boolean equals(Object other) { return this == other; }
    /** Objects move, so they have no address to hash. */
    int hashCode() { return $Native.classOf(this); }
    String toString() { return getClass().getSimpleName() + "@" + hashCode(); }
    /** The compiler overrides it in each class that gives a field a value. */
    void $initializeFields() {}
    Class getClass() { return Class.of($Native.classOf(this)); }
}

class $Lambda {}

class $Array<E> {
    Iterator<E> iterator() { return new $ArrayIterator<>(this); }
    Object clone() { return $Native.resize(this, $Array.lengthOf(this)); }

    String toString() { return $Array.textOf(this); }

    /** Arrays have one class, so the overloads that print a `char[]` come down to this. */
    static String textOf(Object[] array) { return array.length > 0 && array[0] instanceof Character ? new String(array) : "array"; }
    static int lengthOf(Object[] array) { return array.length; }

    static Object[] withRows(Object[] rows, Object[] row) {
        for (int i = 0; i < rows.length; i++) rows[i] = deepCopy(row);
        return rows;
    }

    static Object deepCopy(Object[] array) {
        Object[] copy = $Native.resize(array, array.length);
        for (int i = 0; i < copy.length && copy[i] instanceof $Array; i++) copy[i] = deepCopy(copy[i]);
        return copy;
    }
}

class $ArrayIterator<E> implements Iterator<E> {
    E[] array;
    int next;

    $ArrayIterator(E[] array) { this.array = array; }
    boolean hasNext() { return next < array.length; }
    E next() { return array[next++]; }
}

class Class<T> {
    static Class $first;
    String name;
    /** Negative for a class that the code does not declare. */
    int $id;
    Class $next;

    static Class of(int id) { return of(id, $Native.className(id)); }

    /** There is one object for each class, so that `==` compares them. */
    static Class of(int id, String name) {
        Class known = $first;
        while (known != null && !(known.$id == id && known.name.equals(name))) known = known.$next;
        if (known != null) return known;
        known = new Class();
        known.$id = id;
        known.name = name;
        known.$next = $first;
        $first = known;
        return known;
    }

    String getSimpleName() { return name; }
    String getName() { return name; }
    boolean isInstance(Object value) { return $id >= 0 && $Native.isInstance($id, value); }
    String toString() { return "class " + name; }
}

abstract class Enum<E> implements Comparable<E> {
    String $name;
    int $ordinal;

    String name() { return $name; }
    int ordinal() { return $ordinal; }
    int hashCode() { return $ordinal; }
    int compareTo(Enum other) { return $ordinal - other.$ordinal; }
    String toString() { return $name; }
}

class System {
    static final PrintStream out = new PrintStream();
    static final PrintStream err = out;

    static long currentTimeMillis() { return $Host.now(); }
    static long nanoTime() { return $Host.now() * 1_000_000; }
    static String lineSeparator() { return "\n"; }

    static void arraycopy(Object[] from, int start, Object[] to, int at, int length) {
        Object[] source = $Native.resize(from, from.length);
        for (int i = 0; i < length; i++) to[at + i] = source[start + i];
    }
}

class PrintStream {
    void print(Object value) { $Host.print(String.valueOf(value)); }
    void println() { print("\n"); }
    void println(Object value) { print(value + "\n"); }
    void printf(String format, Object... values) { print(String.format(format, values)); }
    void format(String format, Object... values) { printf(format, values); }
}

class Objects {
    static boolean equals(Object one, Object other) { return one == other || one != null && one.equals(other); }
    static boolean isNull(Object value) { return value == null; }
    static boolean nonNull(Object value) { return value != null; }
    static int hashCode(Object value) { return value == null ? 0 : value.hashCode(); }
    static int hash(Object... values) { return Arrays.hashCode(values); }
    static String toString(Object value) { return String.valueOf(value); }
    static String toString(Object value, String otherwise) { return value == null ? otherwise : value.toString(); }
    static <T> T requireNonNull(T value) { return requireNonNull(value, null); }
    static <T> T requireNonNullElse(T value, T otherwise) { return value == null ? otherwise : value; }

    static <T> T requireNonNull(T value, String message) {
        if (value == null) throw new NullPointerException(message);
        return value;
    }
}

class Optional<T> {
    T value;

    Optional(T value) { this.value = value; }
    static <T> Optional<T> empty() { return new Optional<>(null); }
    static <T> Optional<T> of(T value) { return new Optional<>(Objects.requireNonNull(value)); }
    static <T> Optional<T> ofNullable(T value) { return new Optional<>(value); }

    boolean isPresent() { return value != null; }
    boolean isEmpty() { return value == null; }
    T get() { return orElseThrow(() -> new NoSuchElementException("No value present")); }
    int getAsInt() { return get(); }
    long getAsLong() { return get(); }
    T orElseThrow() { return get(); }
    T orElse(T otherwise) { return value == null ? otherwise : value; }
    T orElseGet(Supplier<T> otherwise) { return value == null ? otherwise.get() : value; }
    Optional<T> or(Supplier<Optional<T>> otherwise) { return value == null ? otherwise.get() : this; }
    Optional<T> filter(Predicate<T> test) { return value != null && test.test(value) ? this : empty(); }
    <R> Optional<R> map(Function<T, R> change) { return value == null ? this : ofNullable(change.apply(value)); }
    <R> Optional<R> flatMap(Function<T, Optional<R>> change) { return value == null ? this : change.apply(value); }
    void ifPresent(Consumer<T> action) { if (value != null) action.accept(value); }
    boolean equals(Object other) { return other instanceof Optional same && Objects.equals(value, same.value); }
    int hashCode() { return Objects.hashCode(value); }
    String toString() { return value == null ? "Optional.empty" : "Optional[" + value + "]"; }

    T orElseThrow(Supplier<Throwable> failure) {
        if (value == null) throw failure.get();
        return value;
    }

    void ifPresentOrElse(Consumer<T> action, Runnable otherwise) {
        if (value == null) otherwise.run();
        else action.accept(value);
    }
}
