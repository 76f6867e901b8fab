package halfwheel.rocketmq;

import java.nio.file.Path;

/** What keeps the cases of one job apart. */
record Names(int index, String topic) {
    Names(int index) {
        this(index, "orders-" + index);
    }

    int nameServerPort() {
        return 9_876 + index;
    }

    String nameServer() {
        return "127.0.0.1:" + nameServerPort();
    }

    String broker() {
        return "broker-" + index;
    }

    /** A broker also takes the port after this one, and the one two before. */
    int port(Broker.Role role) {
        return 11_000 + 10 * index + (role == Broker.Role.MASTER ? 0 : 5);
    }

    /** A slave keeps its store when it is promoted. */
    Path store(Broker.Role role) {
        return Path.of(broker() + "-" + port(role)).toAbsolutePath();
    }

    String producers() {
        return "producers-" + index;
    }

    String group(String service) {
        return service + "-" + index;
    }
}
