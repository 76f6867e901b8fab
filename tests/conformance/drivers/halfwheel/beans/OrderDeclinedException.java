package halfwheel.beans;

/** Ends the transaction of an order whose `local` is "rollback". */
public class OrderDeclinedException extends RuntimeException {}
