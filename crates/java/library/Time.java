// Times and lengths of time, to the millisecond.

enum TimeUnit {
    MILLISECONDS(1), SECONDS(1_000), MINUTES(60_000), HOURS(3_600_000), DAYS(86_400_000);

    final long $millis;

    TimeUnit(long millis) { $millis = millis; }
    long toMillis(long time) { return time * $millis; }
    long toSeconds(long time) { return toMillis(time) / 1_000; }
    void sleep(long time) { Thread.sleep(toMillis(time)); }
}

class Duration implements Comparable<Duration> {
    long millis;

    Duration(long millis) { this.millis = millis; }
    static Duration ofMillis(long millis) { return new Duration(millis); }
    static Duration ofSeconds(long seconds) { return ofMillis(seconds * 1_000); }
    static Duration ofMinutes(long minutes) { return ofSeconds(minutes * 60); }
    static Duration ofHours(long hours) { return ofMinutes(hours * 60); }
    static Duration ofDays(long days) { return ofHours(days * 24); }
    static Duration between(Instant from, Instant to) { return ofMillis(to.millis - from.millis); }

    long toMillis() { return millis; }
    long toSeconds() { return millis / 1_000; }
    long getSeconds() { return toSeconds(); }
    long toMinutes() { return millis / 60_000; }
    int compareTo(Duration other) { return Long.compare(millis, other.millis); }
    int hashCode() { return Long.hashCode(millis); }
    boolean equals(Object other) { return other instanceof Duration same && millis == same.millis; }
    String toString() { return millis + " ms"; }
}

class Instant implements Comparable<Instant> {
    long millis;

    Instant(long millis) { this.millis = millis; }
    static Instant now() { return new Instant($Host.now()); }
    static Instant ofEpochMilli(long millis) { return new Instant(millis); }

    long toEpochMilli() { return millis; }
    long getEpochSecond() { return millis / 1_000; }
    Instant plusMillis(long more) { return new Instant(millis + more); }
    Instant plus(Duration more) { return plusMillis(more.millis); }
    Instant minus(Duration less) { return plusMillis(-less.millis); }
    Instant plusSeconds(long more) { return plus(Duration.ofSeconds(more)); }
    Instant plusMinutes(long more) { return plus(Duration.ofMinutes(more)); }
    Instant plusHours(long more) { return plus(Duration.ofHours(more)); }
    Instant plusDays(long more) { return plus(Duration.ofDays(more)); }
    Instant minusSeconds(long less) { return plusSeconds(-less); }
    Instant minusMinutes(long less) { return plusMinutes(-less); }
    boolean isBefore(Instant other) { return millis < other.millis; }
    boolean isAfter(Instant other) { return millis > other.millis; }
    int compareTo(Instant other) { return Long.compare(millis, other.millis); }
    int hashCode() { return Long.hashCode(millis); }
    boolean equals(Object other) { return other instanceof Instant same && millis == same.millis; }
    String toString() { return "" + millis; }
}

/** The simulation has no time zones, so a local time is an instant. */
class LocalDateTime extends Instant {
    LocalDateTime(long millis) { super(millis); }
}

class Date extends Instant {
    Date() { super($Host.now()); }
    Date(long millis) { super(millis); }

    long getTime() { return millis; }
    boolean before(Date other) { return isBefore(other); }
    boolean after(Date other) { return isAfter(other); }
}

class OffsetDateTime extends Instant {
    OffsetDateTime(long millis) { super(millis); }
}

class ZonedDateTime extends Instant {
    ZonedDateTime(long millis) { super(millis); }
}
