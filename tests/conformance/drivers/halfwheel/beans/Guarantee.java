package halfwheel.beans;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a method that is asked about each order when the run ends. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Guarantee {}
