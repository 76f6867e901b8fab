package halfwheel.rocketmq;

/** One life of a broker. It reports lines of the form "what order wall-clock": scan, check, discard and parked. */
interface Broker {
    enum Role { MASTER, SLAVE, PROMOTED_SLAVE }

    /** Loads the store and opens the ports. */
    void start() throws Exception;

    /** Lets the check service, or a slave's copying of offsets, count its first interval from this time on the wall clock. */
    void beginAt(long wallClock) throws Exception;

    void stop() throws Exception;
}
