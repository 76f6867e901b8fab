package halfwheel.rocketmq;

import java.nio.file.Path;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageConst;

/** What keeps the cases of one job apart. */
record Names(int index) {
    /** Followed by a case's index, it is that case's namespace on a {@link SharedBroker}. */
    static final String NAMESPACE = "case-";

    /** A half message's order, after its namespace if it has one. */
    static String orderOf(Message message) {
        String topic = String.valueOf(message.getProperty(MessageConst.PROPERTY_REAL_TOPIC));
        return topic.startsWith(NAMESPACE) ? topic.substring(0, topic.indexOf('%') + 1) + message.getKeys() : message.getKeys();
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

    String topic() {
        return "orders-" + index;
    }

    String producers() {
        return "producers-" + index;
    }

    String group(String service) {
        return service + "-" + index;
    }
}
