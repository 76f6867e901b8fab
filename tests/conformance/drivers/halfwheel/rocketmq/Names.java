package halfwheel.rocketmq;

import org.apache.rocketmq.common.MixAll;

/** What keeps the cases of one job apart. */
record Names(int index) {
    String broker() {
        return "broker-" + index;
    }

    /** A broker also takes the port after this one, and the one two before. */
    int port() {
        return 11_000 + 10 * index;
    }

    String topic() {
        return "orders-" + index;
    }

    String producers() {
        return "producers-" + index;
    }

    String consumers() {
        return "consumers-" + index;
    }

    String retryTopic() {
        return MixAll.getRetryTopic(consumers());
    }

    String deadLetterTopic() {
        return MixAll.getDLQTopic(consumers());
    }
}
