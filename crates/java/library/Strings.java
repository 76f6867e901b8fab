// Strings. Like a box, a string is not an object on the heap, so `new String` calls `$new`.

interface CharSequence {
    int length();
    char charAt(int index);
}

class String implements CharSequence, Comparable<String> {
    native int length();
    native char charAt(int index);
    native boolean equals(Object other);
    native int hashCode();
    native String substring(int from, int to);
    native int indexOf(String part, int from);
    native boolean startsWith(String part);
    native boolean endsWith(String part);
    native String toUpperCase();
    native String toLowerCase();
    native byte[] getBytes();

    static String $new() { return $new(""); }
    static String $new(String text) { return $Native.copyOfString(text); }
    static String $new(byte[] units) { return $Native.stringOfArray(units); }
    static String $new(byte[] bytes, Object charset) { return $new(bytes); }
    static String $concat(Object left, Object right) { return valueOf(left) + valueOf(right); }
    static String valueOf(Object value) { return value == null ? "null" : value.toString(); }
    static String format(String format, Object... values) { return $Format.apply(format, values); }
    static String join(String separator, String... parts) { return join(separator, Arrays.asList(parts)); }

    static String join(String separator, Iterable<?> parts) {
        String text = null;
        for (Object part : parts) text = text == null ? "" + part : text + separator + part;
        return text == null ? "" : text;
    }

    String toString() { return this; }
    String formatted(Object... values) { return format(this, values); }
    byte[] getBytes(Object charset) { return getBytes(); }
    boolean isEmpty() { return length() == 0; }
    boolean isBlank() { return strip().isEmpty(); }
    String substring(int from) { return substring(from, length()); }
    String concat(String other) { return this + other.toString(); }
    int indexOf(Object part) { return indexOf(part.toString(), 0); }
    int indexOf(char unit, int from) { return indexOf("" + unit, from); }
    boolean contains(CharSequence part) { return indexOf(part) >= 0; }
    boolean equalsIgnoreCase(String other) { return other != null && toLowerCase().equals(other.toLowerCase()); }
    String trim() { return $without(unit -> unit <= ' '); }
    String strip() { return $without(unit -> Character.isWhitespace(unit)); }
    String replace(Object part, Object by) { return $Native.replace(this, part.toString(), by.toString()); }
    String replaceAll(String pattern, String by) { return replace($literal(pattern), by); }

    int lastIndexOf(Object part) {
        int last = -1;
        while (last < length() && indexOf(part.toString(), last + 1) > last) last = indexOf(part.toString(), last + 1);
        return last;
    }

    int compareTo(String other) {
        for (int i = 0; i < length() && i < other.length(); i++) {
            if (charAt(i) != other.charAt(i)) return charAt(i) - other.charAt(i);
        }
        return length() - other.length();
    }

    String repeat(int times) {
        if (times < 0) throw new IllegalArgumentException("count is negative: " + times);
        if (times == 0) return "";
        String half = repeat(times / 2);
        return half + half + (times % 2 == 1 ? this : "");
    }

    char[] toCharArray() {
        char[] units = new char[length()];
        for (int i = 0; i < units.length; i++) units[i] = charAt(i);
        return units;
    }

    String[] split(String pattern) {
        List<String> parts = $parts($literal(pattern));
        while (!isEmpty() && !parts.isEmpty() && parts.get(parts.size() - 1).isEmpty()) parts.remove(parts.size() - 1);
        return parts.toArray();
    }

    String[] split(String pattern, int limit) {
        if (limit == 0) return split(pattern);
        List<String> parts = $parts($literal(pattern));
        if (limit < 0 || parts.size() <= limit) return parts.toArray();
        parts.set(limit - 1, join($literal(pattern), parts.subList(limit - 1, parts.size())));
        return parts.subList(0, limit).toArray();
    }

    String $without(Predicate<Character> isBlank) {
        int from = 0;
        int to = length();
        while (from < to && isBlank.test(charAt(from))) from++;
        while (from < to && isBlank.test(charAt(to - 1))) to--;
        return substring(from, to);
    }

    List<String> $parts(String separator) {
        if (separator.isEmpty()) return $Native.unsupported("split(\"\")");
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int at = indexOf(separator); at >= 0; at = indexOf(separator, from)) {
            parts.add(substring(from, at));
            from = at + separator.length();
        }
        parts.add(substring(from));
        return parts;
    }

    /** The text that a regular expression matches, if it matches only one. */
    static String $literal(String pattern) {
        String text = "";
        for (int i = 0; i < pattern.length(); i++) {
            boolean isEscaped = pattern.charAt(i) == '\\' && i + 1 < pattern.length();
            char unit = pattern.charAt(isEscaped ? ++i : i);
            if (isEscaped ? Character.isLetterOrDigit(unit) : ".$|()[{^?*+".indexOf(unit) >= 0) {
                return $Native.unsupported("Pattern.compile(\"" + pattern + "\")");
            }
            text += unit;
        }
        return text;
    }
}

class $Format {
    static String apply(String format, Object[] values) {
        String text = "";
        int from = 0;
        int next = 0;
        for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', from)) {
            text += format.substring(from, at);
            from = at + 1;
            while (from < format.length() && "-,.0123456789".indexOf(format.charAt(from)) >= 0) from++;
            if (from == format.length()) throw new IllegalArgumentException("Conversion = '%'");
            char conversion = format.charAt(from++);
            if (conversion == 'n' || conversion == '%') {
                text += conversion == 'n' ? "\n" : "%";
                continue;
            }
            if (next == values.length) throw new IllegalArgumentException("Format specifier '%" + conversion + "'");
            text += one(format.substring(at + 1, from - 1), conversion, values[next++]);
        }
        return text + format.substring(from);
    }

    static String one(String flags, char conversion, Object value) {
        if (flags.contains(",")) return one(flags.replace(",", ""), 's', grouped(one(flags.replace(",", ""), conversion, value).trim()));
        int point = flags.indexOf('.');
        String text = switch (conversion) {
            case 's', 'd', 'b', 'c' -> String.valueOf(value);
            case 'x' -> value instanceof Long ? Long.toHexString(value) : Integer.toHexString(value);
            case 'f' -> fixed(value, point < 0 ? 6 : Integer.parseInt(flags.substring(point + 1)));
            default -> $Native.unsupported("%" + conversion);
        };
        String width = point < 0 ? flags : flags.substring(0, point);
        int missing = width.isEmpty() ? 0 : Math.max(0, Math.abs(Integer.parseInt(width)) - text.length());
        if (width.startsWith("-")) return text + " ".repeat(missing);
        if (!width.startsWith("0")) return " ".repeat(missing) + text;
        return text.startsWith("-") ? "-" + "0".repeat(missing) + text.substring(1) : "0".repeat(missing) + text;
    }

    static String grouped(String number) {
        int first = number.startsWith("-") ? 1 : 0;
        for (int at = (number + ".").indexOf('.') - 3; at > first; at -= 3) number = number.substring(0, at) + "," + number.substring(at);
        return number;
    }

    /** Rounds the shortest decimal form half up, as `Formatter` does. */
    static String fixed(Number value, int digits) {
        String shortest = value.toString().replace("-", "");
        if (shortest.contains("E")) return $Native.unsupported("%f of " + shortest);
        int point = (shortest + ".").indexOf('.');
        String kept = (shortest.replace(".", "") + "0".repeat(digits + 1)).substring(0, point + digits + 1);
        BigDecimal rounded = BigDecimal.valueOf((Long.parseLong(kept) + 5) / 10, digits);
        return (value.doubleValue() < 0 ? "-" : "") + rounded;
    }
}

class StringBuilder implements CharSequence {
    String text = "";

    StringBuilder() {}
    StringBuilder(int capacity) {}
    StringBuilder(String text) { this.text = text; }

    int length() { return text.length(); }
    boolean isEmpty() { return text.isEmpty(); }
    char charAt(int index) { return text.charAt(index); }
    int indexOf(String part) { return text.indexOf(part); }
    String substring(int from, int to) { return text.substring(from, to); }
    StringBuilder insert(int at, Object value) { return replace(at, at, String.valueOf(value)); }
    StringBuilder deleteCharAt(int at) { return replace(at, at + 1, ""); }
    void setLength(int length) { text = text.substring(0, length); }
    String toString() { return new String(text); }

    StringBuilder append(Object value) {
        text += value;
        return this;
    }

    StringBuilder replace(int from, int to, String by) {
        text = text.substring(0, from) + by + text.substring(to);
        return this;
    }

    StringBuilder reverse() {
        char[] units = text.toCharArray();
        text = "";
        for (char unit : units) text = unit + text;
        return this;
    }
}

class StringBuffer extends StringBuilder {
    StringBuffer() {}
    StringBuffer(String text) { super(text); }
}

/** Every charset is taken for UTF-8. */
class Charset {
    static Charset forName(String name) { return new Charset(); }
    static Charset defaultCharset() { return new Charset(); }
    String name() { return "UTF-8"; }
    String toString() { return name(); }
    String decode(ByteBuffer buffer) { return new String(buffer.$take(buffer.remaining())); }
}

/** For reading a message's body. */
class ByteBuffer {
    byte[] $bytes;
    int $position;

    ByteBuffer(byte[] bytes) { $bytes = bytes; }
    static ByteBuffer wrap(byte[] bytes) { return new ByteBuffer(bytes); }
    int remaining() { return $bytes.length - $position; }
    void get(byte[] into) { System.arraycopy($take(into.length), 0, into, 0, into.length); }

    byte[] $take(int count) {
        byte[] taken = new byte[count];
        System.arraycopy($bytes, $position, taken, 0, count);
        $position += count;
        return taken;
    }
}

class StandardCharsets {
    static final Charset UTF_8 = new Charset();
}

class Charsets extends StandardCharsets {}

class UUID {
    String text;

    static UUID randomUUID() {
        String digits = String.format("%016x%016x", $Host.random(), $Host.random());
        return fromString(String.join("-", digits.substring(0, 8), digits.substring(8, 12), digits.substring(12, 16),
                digits.substring(16, 20), digits.substring(20)));
    }

    /** Any text will do, since the ids of orders and messages stand for UUIDs. */
    static UUID fromString(String text) {
        UUID id = new UUID();
        id.text = text.toString();
        return id;
    }

    boolean equals(Object other) { return other instanceof UUID same && text.equals(same.text); }
    int hashCode() { return text.hashCode(); }
    String toString() { return text; }
}
