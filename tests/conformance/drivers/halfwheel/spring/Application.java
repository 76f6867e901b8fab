package halfwheel.spring;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import halfwheel.beans.FaultPoints;
import halfwheel.beans.Guarantee;
import halfwheel.beans.MessageSender;
import halfwheel.beans.Order;
import halfwheel.common.Job;
import halfwheel.common.Rpc;
import halfwheel.common.Table;
import halfwheel.common.Wait;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.springframework.aop.support.AopUtils;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.util.ReflectionUtils;

/** One life of the order or the stock service. It connects the code's entry points to RocketMQ's clients and to the driver. */
public final class Application implements TransactionListener {
    private static final Gson GSON = new Gson();

    private record Entry(Object bean, Method method) {
        Object call(Object... arguments) {
            ReflectionUtils.makeAccessible(method);
            return ReflectionUtils.invokeMethod(method, bean, arguments);
        }
    }

    private final Table plan;
    private final TransactionMQProducer producer;
    private final Context context;
    private final List<Entry> entries = new ArrayList<>();
    private volatile DefaultMQPushConsumer consumer;

    private Application(Table plan) throws Exception {
        this.plan = plan;
        producer = new TransactionMQProducer(plan.text("service"));
        context = new Context(plan, producer);
        for (Object bean : context.codeBeans()) {
            for (Method method : AopUtils.getTargetClass(bean).getDeclaredMethods()) {
                entries.add(new Entry(bean, method));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        halfwheel.rocketmq.Main.configure();
        Table plan = new Table(JsonParser.parseString(arguments[0]).getAsJsonObject());
        warmUp(plan);
        load(plan);
    }

    /** Loads the client's classes, which takes longer than its first request may. The orders' topic gets nothing. */
    private static void warmUp(Table plan) throws Exception {
        DefaultMQProducer producer = new DefaultMQProducer("warm-up");
        name(producer, plan);
        producer.start();
        Wait.until("the topic's route", () -> !producer.fetchPublishMessageQueues(MessageSender.TOPIC).isEmpty());
        Wait.until("a first send", () -> producer.send(new Message("WARM_UP", new byte[1])) != null);
        producer.shutdown();
    }

    /** Makes the beans and tells the driver where to call. Nothing reaches the broker until the driver says "connect". */
    static void load(Table plan) throws Exception {
        int port = Rpc.serve(new Application(plan)::handle);
        Rpc.call(plan.number("driver_port", 0), "what", "loaded", "port", port);
    }

    private Map<String, Object> handle(Table request) throws Exception {
        String order = request.text("order", "");
        FaultPoints.ORDER.set(order);
        switch (request.text("what")) {
            case "connect" -> connect();
            case "count-queues" -> {
                return Job.object("queues", queuesOwned());
            }
            case "start-jobs" -> startJobs();
            case "place" -> succeeds(() -> place(new Order(order, "unpaid")));
            case "release" -> {
                return Job.object("is_done", succeeds(() -> entry("onRelease").orElseThrow().call(order)));
            }
            case "judge" -> {
                return judge(order);
            }
            default -> throw new IllegalArgumentException(request.toString());
        }
        return Job.object();
    }

    private void connect() throws MQClientException {
        if (plan.is("service", "orders")) {
            name(producer, plan);
            producer.setTransactionListener(this);
            producer.setTopics(List.of(MessageSender.TOPIC));
            producer.start();
        } else {
            consumer = new DefaultMQPushConsumer(plan.text("service"));
            name(consumer, plan);
            consumer.subscribe(MessageSender.TOPIC, "*");
            consumer.registerMessageListener((MessageListenerConcurrently) (messages, unused) -> consume(messages.get(0)));
            consumer.start();
        }
    }

    @SuppressWarnings("deprecation")
    private long queuesOwned() {
        var queues = consumer.getDefaultMQPushConsumerImpl().getRebalanceImpl().getProcessQueueTable().keySet();
        return queues.stream().filter(queue -> queue.getTopic().endsWith(MessageSender.TOPIC)).count();
    }

    @SuppressWarnings("deprecation")
    private static void name(ClientConfig client, Table plan) {
        client.setNamesrvAddr(plan.text("name_server"));
        client.setNamespace(plan.text("namespace"));
        client.setInstanceName("life-" + plan.text("driver_port"));
    }

    /** Only the order service has jobs in these scenarios. Spring Boot gives them one thread. */
    private void startJobs() {
        if (plan.is("service", "orders")) {
            var scheduler = new ScheduledAnnotationBeanPostProcessor();
            scheduler.setScheduler(Executors.newSingleThreadScheduledExecutor());
            context.codeBeans().forEach(bean -> scheduler.postProcessAfterInitialization(bean, "code"));
            scheduler.afterSingletonsInstantiated();
        }
    }

    private void place(Order order) {
        entry("createOrder").ifPresentOrElse(
                entry -> entry.call(order), () -> context.spring.getBean(MessageSender.class).sendInTransaction(order));
    }

    @Override
    public LocalTransactionState executeLocalTransaction(Message half, Object argument) {
        return (LocalTransactionState) entry("executeLocalTransaction").orElseThrow().call(half, argument);
    }

    @Override
    public LocalTransactionState checkLocalTransaction(MessageExt half) {
        FaultPoints.ORDER.set(half.getKeys());
        return (LocalTransactionState) entry("checkLocalTransaction").orElseThrow().call(half);
    }

    /** As rocketmq-spring's container: the body becomes the parameter's type, and an exception asks for a retry. */
    private ConsumeConcurrentlyStatus consume(MessageExt message) {
        String body = new String(message.getBody(), StandardCharsets.UTF_8);
        FaultPoints.ORDER.set(message.getKeys() == null ? GSON.fromJson(body, Order.class).getId() : message.getKeys());
        Rpc.call(plan.number("driver_port", 0), "what", "delivered", "order", FaultPoints.ORDER.get(), "stored", message.getStoreTimestamp());
        Entry listener = entry("onMessage").orElseThrow();
        Class<?> type = listener.method().getParameterTypes()[0];
        return succeeds(() -> listener.call(type == MessageExt.class ? message : GSON.fromJson(body, type)))
                ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS : ConsumeConcurrentlyStatus.RECONSUME_LATER;
    }

    private Map<String, Object> judge(String order) {
        Map<String, Object> verdicts = Job.object();
        for (Entry entry : entries) {
            if (entry.method().isAnnotationPresent(Guarantee.class)) {
                verdicts.put(entry.method().getName(), entry.call(order));
            }
        }
        return verdicts;
    }

    private Optional<Entry> entry(String name) {
        return entries.stream().filter(entry -> entry.method().getName().equals(name)).findFirst();
    }

    private boolean succeeds(Runnable code) {
        try {
            code.run();
            return true;
        } catch (RuntimeException failure) {
            System.err.println(plan.text("namespace") + " threw " + failure);
            return false;
        }
    }
}
