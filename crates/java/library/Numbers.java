// Boxes and arithmetic. A box is not an object on the heap: `this` is its value.

abstract class Number {
    abstract long longValue();
    abstract double doubleValue();
    int intValue() { return (int) longValue(); }
    short shortValue() { return (short) intValue(); }
    byte byteValue() { return (byte) intValue(); }
    float floatValue() { return (float) doubleValue(); }
}

abstract class $BoxedNumber extends Number implements Comparable<Number> {
    int intValue() { return (int) this; }
    long longValue() { return (long) this; }
    double doubleValue() { return (double) this; }
    int hashCode() { return (int) $Native.bits(this); }
    int compareTo(Number other) { return this < other ? -1 : this > other ? 1 : 0; }
    String toString() { return "" + this; }

    boolean equals(Object other) {
        return other != null && $Native.classOf(this) == $Native.classOf(other)
                && $Native.bits(this) == $Native.bits(other);
    }

    static long parse(String text, long least, long most) {
        Long value = $Native.parseLong(text);
        Long standIn = value == null && text != null ? $Host.numberFor(text) : null;
        if (standIn != null) return standIn;
        if (value == null || value < least || value > most) {
            throw new NumberFormatException("For input string: \"" + text + "\"");
        }
        return value;
    }

    static String unsignedDigits(long value, int bitsEach) {
        String digits = "";
        do {
            digits = "0123456789abcdef".charAt((int) (value & (1 << bitsEach) - 1)) + digits;
            value >>>= bitsEach;
        } while (value != 0);
        return digits;
    }
}

class Byte extends $BoxedNumber {
    static final byte MIN_VALUE = -128;
    static final byte MAX_VALUE = 127;

    static Byte valueOf(byte value) { return value; }
}

class Short extends $BoxedNumber {
    static final short MIN_VALUE = -32768;
    static final short MAX_VALUE = 32767;

    static Short valueOf(short value) { return value; }
}

class Integer extends $BoxedNumber {
    static final int MIN_VALUE = 0x80000000;
    static final int MAX_VALUE = 0x7fffffff;

    static Integer $new(int value) { return value; }
    static Integer $new(String text) { return valueOf(text); }
    static Integer valueOf(int value) { return value; }
    static Integer valueOf(String text) { return parseInt(text); }
    static int parseInt(String text) { return (int) parse(text, MIN_VALUE, MAX_VALUE); }
    static int compare(int one, int other) { return Long.compare(one, other); }
    static int sum(int one, int other) { return one + other; }
    static int max(int one, int other) { return Math.max(one, other); }
    static int min(int one, int other) { return Math.min(one, other); }
    static String toString(int value) { return "" + value; }
    static String toHexString(int value) { return unsignedDigits(value & 0xffffffffL, 4); }
    static String toBinaryString(int value) { return unsignedDigits(value & 0xffffffffL, 1); }
}

class Long extends $BoxedNumber {
    static final long MIN_VALUE = 0x8000000000000000L;
    static final long MAX_VALUE = 0x7fffffffffffffffL;

    static Long $new(long value) { return value; }
    static Long $new(String text) { return valueOf(text); }
    static Long valueOf(long value) { return value; }
    static Long valueOf(String text) { return parseLong(text); }
    static long parseLong(String text) { return parse(text, MIN_VALUE, MAX_VALUE); }
    static int compare(long one, long other) { return one < other ? -1 : one > other ? 1 : 0; }
    static long sum(long one, long other) { return one + other; }
    static long max(long one, long other) { return Math.max(one, other); }
    static long min(long one, long other) { return Math.min(one, other); }
    static int hashCode(long value) { return (int) (value ^ value >>> 32); }
    static String toString(long value) { return "" + value; }
    static String toHexString(long value) { return unsignedDigits(value, 4); }
    int hashCode() { return hashCode($Native.bits(this)); }
}

class Float extends $BoxedNumber {
    static Float valueOf(float value) { return value; }
}

class Double extends $BoxedNumber {
    static final double MAX_VALUE = 1.7976931348623157E308;

    static Double $new(double value) { return value; }
    static Double valueOf(double value) { return value; }
    static Double valueOf(String text) { return parseDouble(text); }
    static boolean isNaN(double value) { return value != value; }
    static double sum(double one, double other) { return one + other; }
    static String toString(double value) { return "" + value; }
    int hashCode() { return Long.hashCode($Native.bits(this)); }
    int compareTo(Number other) { return compare(this, other.doubleValue()); }

    static int compare(double one, double other) {
        return one < other ? -1 : one > other ? 1 : Long.compare($Native.bits(one), $Native.bits(other));
    }

    static double parseDouble(String text) {
        Double value = $Native.parseDouble(text);
        if (value == null) throw new NumberFormatException("For input string: \"" + text + "\"");
        return value;
    }
}

class Boolean implements Comparable<Boolean> {
    static final Boolean TRUE = true;
    static final Boolean FALSE = false;

    static Boolean $new(boolean value) { return value; }
    static Boolean valueOf(boolean value) { return value; }
    static Boolean valueOf(String text) { return parseBoolean(text); }
    static boolean parseBoolean(String text) { return "true".equalsIgnoreCase(text); }
    static String toString(boolean value) { return "" + value; }
    boolean booleanValue() { return this; }
    boolean equals(Object other) { return other instanceof Boolean && booleanValue() == other; }
    int hashCode() { return booleanValue() ? 1231 : 1237; }
    int compareTo(Boolean other) { return (int) ($Native.bits(this) - $Native.bits(other)); }
    String toString() { return "" + this; }
}

class Character implements Comparable<Character> {
    static Character valueOf(char value) { return value; }
    static boolean isDigit(char unit) { return unit >= '0' && unit <= '9'; }
    static boolean isLetter(char unit) { return $Native.isLetter(unit); }
    static boolean isLetterOrDigit(char unit) { return isLetter(unit) || isDigit(unit); }
    static boolean isWhitespace(char unit) { return unit == ' ' || unit >= 9 && unit <= 13 || unit == 0x3000; }
    static boolean isUpperCase(char unit) { return toLowerCase(unit) != unit; }
    static boolean isLowerCase(char unit) { return toUpperCase(unit) != unit; }
    static char toUpperCase(char unit) { return ("" + unit).toUpperCase().charAt(0); }
    static char toLowerCase(char unit) { return ("" + unit).toLowerCase().charAt(0); }
    char charValue() { return this; }
    boolean equals(Object other) { return other instanceof Character && charValue() == other; }
    int hashCode() { return charValue(); }
    int compareTo(Character other) { return this - other; }
    String toString() { return "" + this; }
}

class Math {
    static native double sqrt(double value);
    static int abs(int value) { return value < 0 ? -value : value; }
    static long abs(long value) { return value < 0 ? -value : value; }
    static double abs(double value) { return value <= 0 ? 0 - value : value; }
    static int max(int one, int other) { return one < other ? other : one; }
    static long max(long one, long other) { return one < other ? other : one; }
    static double max(double one, double other) { return Double.compare(one, other) < 0 ? other : one; }
    static int min(int one, int other) { return one < other ? one : other; }
    static long min(long one, long other) { return one < other ? one : other; }
    static double min(double one, double other) { return -max(-one, -other); }
    static int floorMod(int value, int by) { return (int) floorMod((long) value, (long) by); }
    static double ceil(double value) { return -floor(-value); }
    static long round(double value) { return (long) floor(value + 0.5); }
    static double random() { return new Random().nextDouble(); }
    static int addExact(int one, int other) { return toIntExact((long) one + other); }
    static int multiplyExact(int one, int other) { return toIntExact((long) one * other); }

    static long floorMod(long value, long by) {
        long rest = value % by;
        return rest != 0 && (rest ^ by) < 0 ? rest + by : rest;
    }

    static double floor(double value) {
        double whole = value - value % 1;
        return value % 1 == 0 || whole != whole ? value : whole > value ? whole - 1 : whole;
    }

    static int toIntExact(long value) {
        if ((int) value != value) throw new ArithmeticException("integer overflow");
        return (int) value;
    }

    /** Other powers would differ in their last digit from one machine to another. */
    static double pow(double base, double exponent) {
        if (exponent % 1 != 0 || abs(exponent) > 1024) return $Native.unsupported("Math.pow(x, " + exponent + ")");
        double result = 1;
        for (int i = 0; i < abs(exponent); i++) result *= base;
        return exponent < 0 ? 1 / result : result;
    }
}

class Random {
    long nextLong() { return $Host.random(); }
    int nextInt() { return (int) nextLong(); }
    int nextInt(int bound) { return (int) ((nextLong() >>> 1) % bound); }
    int nextInt(int from, int to) { return from + nextInt(to - from); }
    boolean nextBoolean() { return nextLong() < 0; }
    double nextDouble() { return (nextLong() >>> 11) / (double) (1L << 53); }
}

class ThreadLocalRandom extends Random {
    static ThreadLocalRandom current() { return new ThreadLocalRandom(); }
}

enum RoundingMode { UP, DOWN, HALF_UP, HALF_EVEN, UNNECESSARY }

/** Amounts of money, with up to 18 digits. */
class BigDecimal extends Number implements Comparable<BigDecimal> {
    static final BigDecimal ZERO = valueOf(0);
    static final BigDecimal ONE = valueOf(1);
    static final BigDecimal TEN = valueOf(10);
    long unscaled;
    int scale;

    BigDecimal(long value) { unscaled = value; }

    /** The JDK writes out every binary digit, which only halves, quarters and the like keep short. */
    BigDecimal(double value) {
        this(value % 1 == 0 ? "" + (long) value : value * 256 % 1 == 0 ? "" + value : $Native.unsupported("new BigDecimal(" + value + ")"));
    }

    BigDecimal(String text) {
        int point = text.indexOf(".");
        scale = point < 0 ? 0 : text.length() - point - 1;
        unscaled = Long.parseLong(text.replace(".", ""));
    }

    static BigDecimal valueOf(long value) { return new BigDecimal(value); }
    static BigDecimal valueOf(double value) { return new BigDecimal("" + value); }

    static BigDecimal valueOf(long unscaled, int scale) {
        BigDecimal value = new BigDecimal(unscaled);
        value.scale = scale;
        return value;
    }

    static long times(long one, long other) {
        return Math.abs((double) one * other) < 1e18 ? one * other : $Native.unsupported("BigDecimal >= 1e18");
    }

    long $at(int wider) { return times(unscaled, (long) Math.pow(10, wider - scale)); }

    BigDecimal add(BigDecimal other) {
        int wider = Math.max(scale, other.scale);
        return valueOf($at(wider) + other.$at(wider), wider);
    }

    BigDecimal divide(BigDecimal other, int digits, RoundingMode mode) {
        int wider = Math.max(scale, other.scale + digits);
        long dividend = Math.abs($at(wider));
        long divisor = Math.abs(other.$at(wider - digits));
        long quotient = dividend / divisor;
        long twiceTheRest = dividend % divisor * 2;
        if (twiceTheRest > 0 && mode == RoundingMode.UNNECESSARY) throw new ArithmeticException("Rounding necessary");
        boolean roundsUp = switch (mode) {
            case UP -> twiceTheRest > 0;
            case HALF_UP -> twiceTheRest >= divisor;
            case HALF_EVEN -> twiceTheRest + quotient % 2 > divisor;
            default -> false;
        };
        return valueOf((roundsUp ? quotient + 1 : quotient) * signum() * other.signum(), digits);
    }

    BigDecimal negate() { return valueOf(-unscaled, scale); }
    BigDecimal subtract(BigDecimal other) { return add(other.negate()); }
    BigDecimal multiply(BigDecimal other) { return valueOf(times(unscaled, other.unscaled), scale + other.scale); }
    BigDecimal abs() { return unscaled < 0 ? negate() : this; }
    BigDecimal setScale(int digits) { return setScale(digits, RoundingMode.UNNECESSARY); }
    BigDecimal setScale(int digits, RoundingMode mode) { return divide(ONE, digits, mode); }
    int signum() { return Long.compare(unscaled, 0); }
    int compareTo(BigDecimal other) { return subtract(other).signum(); }
    long longValue() { return unscaled / (long) Math.pow(10, scale); }
    double doubleValue() { return Double.parseDouble(toString()); }
    int hashCode() { return 31 * Long.hashCode(unscaled) + scale; }
    boolean equals(Object other) { return other instanceof BigDecimal same && toString().equals(same.toString()); }
    String toPlainString() { return toString(); }

    String toString() {
        String digits = "" + Math.abs(unscaled);
        digits = "0".repeat(Math.max(0, scale + 1 - digits.length())) + digits;
        int point = digits.length() - scale;
        return (unscaled < 0 ? "-" : "") + digits.substring(0, point) + (scale > 0 ? "." : "") + digits.substring(point);
    }
}
