package halfwheel.stage;

/** An exception in the application, by a fault or an order's `local`. */
public final class StepFailed extends Exception {
    private static final long serialVersionUID = 1;
}
