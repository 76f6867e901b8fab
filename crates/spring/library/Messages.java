// Messages, as the clients of RocketMQ, Kafka and RabbitMQ and their Spring wrappers hand them over.

enum LocalTransactionState { COMMIT_MESSAGE, ROLLBACK_MESSAGE, UNKNOW }

enum RocketMQLocalTransactionState { COMMIT, ROLLBACK, UNKNOWN }

enum ConsumeConcurrentlyStatus { CONSUME_SUCCESS, RECONSUME_LATER }

enum ConsumeOrderlyStatus { SUCCESS, SUSPEND_CURRENT_QUEUE_A_MOMENT }

/** Of the gRPC client. */
enum ConsumeResult { SUCCESS, FAILURE }

/** Of Alibaba Cloud's client. */
enum Action { CommitMessage, ReconsumeLater }

enum SendStatus { SEND_OK, FLUSH_DISK_TIMEOUT, FLUSH_SLAVE_TIMEOUT, SLAVE_NOT_AVAILABLE }

class RocketMQHeaders {
    static final String PREFIX = "rocketmq_";
    static final String KEYS = "KEYS";
    static final String TAGS = "TAGS";
    static final String TOPIC = "TOPIC";
    static final String MESSAGE_ID = "MESSAGE_ID";
    static final String TRANSACTION_ID = "TRANSACTION_ID";
}

class MessageConst {
    static final String PROPERTY_KEYS = "KEYS";
    static final String PROPERTY_TRANSACTION_CHECK_TIMES = "TRANSACTION_CHECK_TIMES";
    static final String PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX = "UNIQ_KEY";
}

class RemotingHelper {
    static final String DEFAULT_CHARSET = "UTF-8";
}

/** RocketMQ's message, Spring's and AMQP's are one class, since imports are not kept. */
class Message<T> {
    /** Parts a body from the properties that travel with it. */
    static final String PROPERTIES = "\0";
    String topic;
    String $tags;
    String keys;
    boolean $isKeyless;
    Object $payload;
    String $orderId;
    int $level;
    long $delay;
    Map<String, Object> $properties;

    Message() {}
    Message(String topic, Object body) { this(topic, null, null, body); }
    Message(String topic, String tags, Object body) { this(topic, tags, null, body); }

    Message(String topic, String tags, String keys, Object body) {
        this.topic = topic;
        $tags = tags;
        this.keys = keys;
        setBody(body);
    }

    /** What the code sends, as a message to `topic` or to `topic:tag`. */
    static Message $of(String destination, Object payload) {
        Message message = payload instanceof Message given ? given : new Message(null, payload);
        if (destination != null) {
            int colon = destination.indexOf(":", 0);
            message.topic = colon < 0 ? destination : destination.substring(0, colon);
            if (colon >= 0) message.$tags = destination.substring(colon + 1);
        }
        return message;
    }

    /** The message that this thread was started for. */
    static MessageExt $received() {
        MessageExt message = new MessageExt();
        message.topic = $Shop.topic();
        message.$tags = $Shop.tag();
        message.keys = message.$orderId = $Shop.orderId();
        String body = $Shop.body();
        if (body == null) return message;
        int end = body.indexOf(PROPERTIES, 0);
        message.$payload = end < 0 ? body : end == 0 ? null : body.substring(0, end);
        if (end >= 0) message.$properties = $Json.read(body.substring(end + 1)).$toMap();
        if (end >= 0 && message.$properties.get("KEYS") instanceof String sent && !sent.isEmpty()) message.keys = sent;
        return message;
    }

    /**
     * The message as the reader's code gets it: with no key if it was sent with none. Built-in code
     * stands in for a side that the reader has not written, so it always finds the order's id there.
     */
    Message $asSent() {
        $isKeyless = $properties != null && "".equals($properties.get("KEYS"));
        return this;
    }

    String $order() {
        if ($orderId == null && $payload instanceof Order order) $orderId = order.id;
        if ($orderId == null) $orderId = $Orders.among($payload, keys, $properties);
        return $orderId;
    }

    /** A payload that is an order or an order's id is that order's message, which needs no body. */
    String $text() {
        if ($payload == null || $payload instanceof Order order && order.$properties == null) return null;
        if ($Orders.isScalar($payload)) return $Orders.in($payload) == null ? $payload.toString() : null;
        return $Json.write($payload);
    }

    String $wireText() {
        if (keys != null && !keys.equals($order())) putUserProperty("KEYS", keys);
        // The sender behind a foreign call names no topic, and may well set a key.
        if (keys == null && topic != null && ($properties == null || !$properties.containsKey("KEYS"))) putUserProperty("KEYS", "");
        String text = $text();
        return $properties == null ? text : (text == null ? "" : text) + PROPERTIES + $Json.write($properties);
    }

    String $body() { return $text() == null ? $Json.write(Order.$of($order(), "unpaid")) : $text(); }
    Object $value() { return $text() == null ? Order.$of($order(), "unpaid") : $Json.read($text()); }

    void setBody(Object body) { $payload = body instanceof $Array ? new String(body) : body; }
    void setTopic(String name) { topic = name; }
    void setTags(String tags) { $tags = tags; }
    void setKeys(Object value) { keys = $Orders.text(value); }
    void setDelayTimeLevel(int level) { $level = level; }
    void setDelayTimeMs(long millis) { $delay = millis; }
    void setDelayTimeSec(long seconds) { $delay = seconds * 1_000; }
    void setDeliverTimeMs(long instant) { $delay = Math.max(1, instant - $Host.now()); }

    void putUserProperty(String name, Object value) {
        if ($properties == null) $properties = new LinkedHashMap<>();
        $properties.put(name, $Orders.text(value));
    }

    byte[] getBody() { return $body().getBytes(); }
    Object getPayload() { return getBody(); }
    String getTopic() { return topic; }
    String getTags() { return $tags; }
    String getKeys() { return $isKeyless ? null : keys == null ? $order() : keys; }
    String getMsgId() { return $Shop.messageId(); }
    String getMessageId() { return getMsgId(); }
    String getTransactionId() { return getMsgId(); }
    String getCorrelationId() { return getKeys(); }
    int getReconsumeTimes() { return $Shop.attempts(); }
    boolean getRedelivered() { return $Shop.attempts() > 0; }
    int getDelayTimeLevel() { return $level; }
    int getQueueId() { return 0; }
    /** Like a real offset, it is the same for every delivery of one message, and no other's. */
    long getQueueOffset() { return getMsgId().hashCode() & Integer.MAX_VALUE; }
    long getDeliveryTag() { return 1; }
    String getProperty(String name) { return getUserProperty(name); }
    MessageHeaders getHeaders() { return new MessageHeaders(this); }
    Message getMessageProperties() { return this; }
    String getHeader(String name) { return getUserProperty(name); }
    String toString() { return "Message(" + getKeys() + ")"; }

    /** A property that the built-in sender has not set is read as the order's, by its name. */
    String getUserProperty(String name) {
        String plain = name.replace(RocketMQHeaders.PREFIX, "");
        if ($isKeyless && plain.equals("KEYS")) return null;
        if ($properties != null && $properties.containsKey(plain)) return "" + $properties.get(plain);
        return switch (plain) {
            case "KEYS" -> getKeys();
            case "TAGS" -> getTags();
            case "TOPIC" -> getTopic();
            case "TRANSACTION_ID", "MESSAGE_ID", "UNIQ_KEY" -> getMsgId();
            case "TRANSACTION_CHECK_TIMES" -> $Shop.checkTimes();
            default -> $properties == null && $Orders.namesId(plain) ? "" + Order.$of($order(), null).$unset(plain) : null;
        };
    }
}

class MessageExt extends Message {}

class MessageView {
    Message $message;

    MessageView(Message message) { $message = message; }
    ByteBuffer getBody() { return ByteBuffer.wrap($message.getBody()); }
    String getMessageId() { return $message.getMsgId(); }
    String getTopic() { return $message.getTopic(); }
    Optional<String> getTag() { return Optional.ofNullable($message.getTags()); }
    List<String> getKeys() { return $message.$isKeyless ? List.of() : List.of($message.getKeys()); }
    int getDeliveryAttempt() { return $message.getReconsumeTimes() + 1; }
    String toString() { return $message.toString(); }
}

class MessageHeaders {
    Message $message;

    MessageHeaders(Message message) { $message = message; }
    Object get(String name, Object... type) { return $message.getUserProperty(name); }
    boolean containsKey(String name) { return get(name) != null; }
}

class MessageBuilder {
    Message $message;

    static MessageBuilder withPayload(Object payload) {
        MessageBuilder builder = new MessageBuilder();
        builder.$message = new Message(null, payload);
        return builder;
    }

    MessageBuilder setHeader(String name, Object value) {
        if (name.equals("KEYS")) $message.setKeys(value);
        else $message.putUserProperty(name, value);
        return this;
    }

    Message build() { return $message; }
}

class ConsumerRecord<K, V> {
    Message $message;
    V $value;

    ConsumerRecord(Message message, V value) {
        $message = message;
        $value = value;
    }

    String key() { return $message.getKeys(); }
    String topic() { return $message.getTopic(); }
    V value() { return $value; }
    int partition() { return $message.getQueueId(); }
    long offset() { return $message.getQueueOffset(); }
    String toString() { return $message.toString(); }
}

/** What a listener does to ask for another delivery, other than throwing. */
class $RetryLater extends RuntimeException {
    $RetryLater() { super("exception.retry-status"); }
}

/** What generated code gives to beans and entry points. */
class $Arguments {
    static MessageExt message() { return Message.$received(); }
    static Message sent(Object message) { return message; }
    static Order order() { return Order.$of($Shop.orderId(), "unpaid"); }
    static List list(Object item) { return Collections.singletonList(item); }
    static ExecutorService threads() { return Executors.newCachedThreadPool(); }
    static <T> void enclose(T inner, Object outer) { inner.$outer = outer; }
}

class $Listeners {
    static void obey(Object status) {
        if (status == null || status instanceof Enum answer && answer.ordinal() > 0) throw new $RetryLater();
    }

    /** A listener's answer about a transaction, as 0 to commit, 1 to roll back or 2. */
    static int verdict(Object state) { return state instanceof Enum answer ? answer.ordinal() : 2; }
}

/**
 * Acknowledges by hand. The listener then has a thread of its own, and the client's thread returns at
 * the acknowledgement, so that what follows it can be lost.
 */
class Acknowledgment {
    boolean $isSettled;
    boolean $isRefused;
    boolean $hasReturned;

    void acknowledge() { $settle(false); }
    void nack(Object pause) { $settle(true); }
    void basicAck(long tag, boolean multiple) { $settle(false); }
    void basicNack(long tag, boolean multiple, boolean requeues) { basicReject(tag, requeues); }
    void basicReject(long tag, boolean requeues) { $settle(requeues); }
    void basicRecover(Object... requeues) { $settle(true); }
    boolean $holdsUnsettled() { return false; }

    void $settle(boolean isRefused) {
        if (!$isSettled) $isRefused = isRefused;
        $isSettled = true;
        $Host.unpark();
    }

    void $deliver(Runnable listener) {
        CompletableFuture outcome = CompletableFuture.runAsync(listener);
        $Tasks.await(() -> $isSettled || outcome.isDone() && !$holdsUnsettled(), -1);
        if ($isRefused || !$isSettled && outcome.$failure != null) throw new $RetryLater();
    }
}

/** RabbitMQ keeps a message that is never acknowledged, where Kafka's next commit passes it. */
class Channel extends Acknowledgment {
    boolean $holdsUnsettled() { return true; }
}
