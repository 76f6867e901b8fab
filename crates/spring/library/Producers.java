// Sending. Each client goes to the scenario's broker.

class SendResult {
    LocalTransactionState $state;

    SendStatus getSendStatus() { return SendStatus.SEND_OK; }
    String getMsgId() { return $Shop.orderId(); }
    String getTransactionId() { return getMsgId(); }
    LocalTransactionState getLocalTransactionState() { return $state; }
    String toString() { return "SEND_OK"; }
}

class TransactionSendResult extends SendResult {}

interface SendCallback {
    void onSuccess(SendResult result);
    void onException(Throwable failure);
}

class $Sender {
    /** `executeLocalTransaction`, of the reader's listener or of the one that the settings choose. */
    static BiFunction<Message, Object, Object> listener;

    static SendResult send(Message message) {
        $Shop.send(message.topic, message.$tags, message.$order(), message.$wireText(), message.$level, message.$delay);
        return new SendResult();
    }

    static void sendAsync(Message message, SendCallback callback) {
        CompletableFuture.supplyAsync(() -> send(message)).whenComplete((result, failure) -> {
            if (callback != null && failure == null) callback.onSuccess(result);
            else if (callback != null) callback.onException(failure);
        });
    }

    /** The client takes an exception from the listener for an unknown outcome, and only logs it. */
    static TransactionSendResult sendInTransaction(Message message, Object argument) {
        $Shop.sendHalf(message.topic, message.$tags, message.$order(), message.$wireText());
        int verdict = 2;
        try {
            verdict = $Listeners.verdict(listener.apply(message, argument));
        } catch (Throwable logged) {
            $Shop.listenerThrew(logged.getClass().getName());
        }
        $Shop.end(verdict);
        TransactionSendResult result = new TransactionSendResult();
        result.$state = LocalTransactionState.values()[verdict];
        return result;
    }
}

/** The built-in code's sender, for whichever broker the scenario has. */
class $MessageSender {
    void send(Object order) { $Shop.send(null, null, $Orders.idOf(order), null, 0, 0); }
}

class DefaultMQProducer {
    DefaultMQProducer(Object... settings) {}
    SendResult send(Message message) { return $Sender.send(message); }
    SendResult send(Message message, long timeout) { return send(message); }
    void send(Message message, SendCallback callback) { $Sender.sendAsync(message, callback); }
    void sendOneway(Message message) { $Sender.sendAsync(message, null); }
    TransactionSendResult sendMessageInTransaction(Message message, Object argument) { return $Sender.sendInTransaction(message, argument); }
    void start() {}
    void shutdown() {}

    /** Its settings are the scenario's. */
    Object $missing(String setter, Object[] arguments) { return null; }
}

class TransactionMQProducer extends DefaultMQProducer {
    TransactionMQProducer(Object... settings) {}
}

class RocketMQTemplate extends DefaultMQProducer {
    SendResult syncSend(String destination, Object payload) { return send(Message.$of(destination, payload)); }
    SendResult syncSend(String destination, Object payload, long timeout) { return syncSend(destination, payload); }
    SendResult syncSendOrderly(String destination, Object payload, Object... key) { return syncSend(destination, payload); }
    void send(String destination, Message message) { syncSend(destination, message); }
    void convertAndSend(String destination, Object payload) { syncSend(destination, payload); }
    void sendOneWay(String destination, Object payload) { asyncSend(destination, payload, null); }
    void asyncSend(String destination, Object payload, SendCallback callback) { send(Message.$of(destination, payload), callback); }
    SendResult syncSendDelayTimeSeconds(String destination, Object payload, long seconds) { return syncSendDelayTimeMills(destination, payload, seconds * 1_000); }

    SendResult syncSend(String destination, Object payload, long timeout, int level) {
        Message message = Message.$of(destination, payload);
        message.setDelayTimeLevel(level);
        return send(message);
    }

    SendResult syncSendDelayTimeMills(String destination, Object payload, long millis) {
        Message message = Message.$of(destination, payload);
        message.setDelayTimeMs(millis);
        return send(message);
    }

    TransactionSendResult sendMessageInTransaction(String destination, Object payload, Object argument) {
        return sendMessageInTransaction(Message.$of(destination, payload), argument);
    }

    /** Before 2.1, with the producer group first. */
    TransactionSendResult sendMessageInTransaction(String group, String destination, Object payload, Object argument) {
        return sendMessageInTransaction(destination, payload, argument);
    }
}

/** A send returns at once, and its future tells how it went. */
class KafkaTemplate<K, V> {
    CompletableFuture<SendResult> send(String topic, Object payload) { return send(topic, null, payload); }

    CompletableFuture<SendResult> send(String topic, Object key, Object payload) {
        Message message = Message.$of(topic, payload);
        if (key != null) message.setKeys(key);
        return CompletableFuture.supplyAsync(() -> $Sender.send(message));
    }
}

class RabbitTemplate {
    /** A post-processor is not run, so the message gets the order's id as its correlation id. */
    void convertAndSend(String queue, Object payload) {
        Message message = Message.$of(queue, payload);
        message.keys = message.getKeys();
        $Sender.send(message);
    }

    void convertAndSend(String exchange, String key, Object payload, Object... correlation) { convertAndSend(exchange, payload); }
}

class $ProducerPool {
    KafkaProducer take() {
        if (!$Shop.takeProducer()) $Shop.kafkaInit();
        return new KafkaProducer();
    }
}

/** A transactional producer. Its send waits for the broker. */
class KafkaProducer {
    void beginTransaction() { $Shop.kafkaBegin(); }
    void abortTransaction() { $Shop.kafkaEnd(false); }
    boolean isInTransaction() { return $Shop.isInKafkaTransaction(); }

    void send(Object payload) {
        Message message = Message.$of(null, payload);
        $Shop.kafkaSend(message.$order(), message.$wireText());
    }

    void commitTransaction() {
        $Shop.finishWork();
        $Shop.kafkaEnd(true);
    }
}
