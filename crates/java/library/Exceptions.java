// Exceptions. One constructor takes a message, a cause, both or neither.

class Throwable {
    /** It is the first field, where the machine puts the message of what it throws. */
    String $message;
    Throwable $cause;

    Throwable(Object... parts) {
        for (Object part : parts) {
            if (part instanceof Throwable cause) $cause = cause;
            else if (part != null && ($message == null || part instanceof String)) $message = part.toString();
        }
        if (parts.length == 1 && $cause != null) $message = $cause.toString();
    }

    String getMessage() { return $message; }
    String getLocalizedMessage() { return getMessage(); }
    Throwable getCause() { return $cause; }
    void printStackTrace() {}
    String toString() { return getClass().getName() + (getMessage() == null ? "" : ": " + getMessage()); }

    Throwable initCause(Throwable cause) {
        $cause = cause;
        return this;
    }
}

class Exception extends Throwable {
    Exception(Object... parts) { super(parts); }
}

class Error extends Throwable {
    Error(Object... parts) { super(parts); }
}

class AssertionError extends Error {
    AssertionError(Object... parts) { super(parts); }
}

class RuntimeException extends Exception {
    RuntimeException(Object... parts) { super(parts); }
}

class IOException extends Exception {
    IOException(Object... parts) { super(parts); }
}

class InterruptedException extends Exception {
    InterruptedException(Object... parts) { super(parts); }
}

class TimeoutException extends Exception {
    TimeoutException(Object... parts) { super(parts); }
}

class ExecutionException extends Exception {
    ExecutionException(Object... parts) { super(parts); }
}

class SQLException extends Exception {
    SQLException(Object... parts) { super(parts); }
}

class UnsupportedEncodingException extends IOException {
    UnsupportedEncodingException(Object... parts) { super(parts); }
}

class ArithmeticException extends RuntimeException {
    ArithmeticException(Object... parts) { super(parts); }
}

class ClassCastException extends RuntimeException {
    ClassCastException(Object... parts) { super(parts); }
}

class ConcurrentModificationException extends RuntimeException {
    ConcurrentModificationException(Object... parts) { super(parts); }
}

class IllegalArgumentException extends RuntimeException {
    IllegalArgumentException(Object... parts) { super(parts); }
}

class IllegalMonitorStateException extends RuntimeException {
    IllegalMonitorStateException(Object... parts) { super(parts); }
}

class IllegalStateException extends RuntimeException {
    IllegalStateException(Object... parts) { super(parts); }
}

class IndexOutOfBoundsException extends RuntimeException {
    IndexOutOfBoundsException(Object... parts) { super(parts); }
}

class NegativeArraySizeException extends RuntimeException {
    NegativeArraySizeException(Object... parts) { super(parts); }
}

class NoSuchElementException extends RuntimeException {
    NoSuchElementException(Object... parts) { super(parts); }
}

class NullPointerException extends RuntimeException {
    NullPointerException(Object... parts) { super(parts); }
}

class UnsupportedOperationException extends RuntimeException {
    UnsupportedOperationException(Object... parts) { super(parts); }
}

class RejectedExecutionException extends RuntimeException {
    RejectedExecutionException(Object... parts) { super(parts); }
}

class CompletionException extends RuntimeException {
    CompletionException(Object... parts) { super(parts); }
}

class NumberFormatException extends IllegalArgumentException {
    NumberFormatException(Object... parts) { super(parts); }
}

class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {
    ArrayIndexOutOfBoundsException(Object... parts) { super(parts); }
}

class StringIndexOutOfBoundsException extends IndexOutOfBoundsException {
    StringIndexOutOfBoundsException(Object... parts) { super(parts); }
}
