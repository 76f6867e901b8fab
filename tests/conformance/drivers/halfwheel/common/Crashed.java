package halfwheel.common;

/** Unwinds a thread of a crashed service. It is an Error so that the service's own handlers let it pass. */
public final class Crashed extends Error {
    private static final long serialVersionUID = 1;
}
