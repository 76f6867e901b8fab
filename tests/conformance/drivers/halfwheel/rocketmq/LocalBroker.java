package halfwheel.rocketmq;

import halfwheel.common.Fields;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Faults;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.transaction.TransactionalMessageCheckService;
import org.apache.rocketmq.broker.transaction.queue.DefaultTransactionalMessageCheckListener;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.ServiceThread;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.store.config.MessageStoreConfig;

/** The real broker in this JVM, with its checks and discards observed. What the scenario does not set stays default. */
final class LocalBroker implements Broker {
    private final Names names;
    private final Table scenario;
    private final Faults faults;
    private final Consumer<String> events;
    private final Timeline time = new Timeline(Long.MAX_VALUE);
    private BrokerController controller;
    private volatile long scanStart;

    LocalBroker(Names names, Table scenario, Consumer<String> events) {
        this.names = names;
        this.scenario = scenario;
        this.events = events;
        faults = new Faults(scenario);
    }

    static BrokerConfig brokerConfig(Table scenario) {
        Table settings = scenario.table("rocketmq");
        BrokerConfig config = new BrokerConfig();
        config.setTransactionCheckInterval(settings.millis("check_interval", config.getTransactionCheckInterval()));
        config.setTransactionTimeOut(settings.millis("check_timeout", config.getTransactionTimeOut()));
        config.setTransactionCheckMax(settings.number("check_max", config.getTransactionCheckMax()));
        return config;
    }

    static String delayLevels(Table scenario) {
        Table settings = scenario.table("rocketmq");
        return settings.has("delay_levels")
                ? settings.values("delay_levels").stream().map(level -> level.getAsString()).collect(Collectors.joining(" "))
                : new MessageStoreConfig().getMessageDelayLevel();
    }

    @Override
    public void start() throws Exception {
        BrokerConfig config = brokerConfig(scenario);
        config.setBrokerName(names.broker());
        config.setBrokerIP1("127.0.0.1");
        config.setBrokerIP2("127.0.0.1");
        config.setNamesrvAddr(Main.NAME_SERVER);
        config.setAutoCreateTopicEnable(false);
        NettyServerConfig network = new NettyServerConfig();
        network.setListenPort(names.port());
        controller = new BrokerController(config, network, new NettyClientConfig(), storeConfig());
        // 5.x scans its own jar here and then closes it, under any other broker that is doing the same.
        synchronized (LocalBroker.class) {
            if (!controller.initialize()) {
                throw new IllegalStateException("the broker could not load its store");
            }
        }
        createTopic(names.topic(), Shop.QUEUES);
        createTopic(names.retryTopic(), 1);
        observeChecks();
        RequestFaults.install(controller, faults, time);
        controller.start();
        if (Main.isVersion5()) {
            // It only saves statistics, and its loop can spin.
            Fields.<ServiceThread>get(controller, "transactionMetricsFlushService").makeStop();
        }
    }

    @Override
    public void beginAt(long wallClock) {
        time.beginAt(wallClock);
    }

    /** Dead letters are read from the store at the end, since nobody consumes them. */
    @Override
    public void stop() throws Exception {
        var store = controller.getMessageStore();
        for (long offset = 0; offset < store.getMaxOffsetInQueue(names.deadLetterTopic(), 0); offset++) {
            MessageExt letter = store.lookMessageByOffset(store.getCommitLogOffsetInQueue(names.deadLetterTopic(), 0, offset));
            events.accept("parked " + letter.getKeys() + " " + letter.getStoreTimestamp());
        }
        new Thread(controller::shutdown).start();
    }

    private MessageStoreConfig storeConfig() throws ReflectiveOperationException {
        Path folder = Path.of(names.broker()).toAbsolutePath();
        MessageStoreConfig store = new MessageStoreConfig();
        store.setStorePathRootDir(folder.toString());
        store.setStorePathCommitLog(folder.resolve("commitlog").toString());
        store.setHaListenPort(names.port() + 1);
        store.setMappedFileSizeCommitLog(8 << 20);
        store.setMappedFileSizeConsumeQueue(20_000);
        store.setMaxHashSlotNum(1_000);
        store.setMaxIndexNum(4_000);
        store.setMessageDelayLevel(delayLevels(scenario));
        if (Main.isVersion5()) {
            Fields.set(store, "timerWheelEnable", scenario.is("delay", "timer-message"));
        }
        return store;
    }

    private void createTopic(String name, int queues) {
        controller.getTopicConfigManager().updateTopicConfig(new TopicConfig(name, queues, queues, 6));
    }

    private void report(String what, String order) {
        events.accept(what + " " + order + " " + System.currentTimeMillis());
    }

    private void observeChecks() throws ReflectiveOperationException {
        var listener = new DefaultTransactionalMessageCheckListener() {
            @Override
            public void sendCheckMessage(MessageExt half) throws Exception {
                report("check", half.getKeys());
                if (!faults.drops("check", half.getKeys())) {
                    super.sendCheckMessage(half);
                }
            }

            @Override
            public void resolveDiscardMsg(MessageExt half) {
                report(half.getStoreTimestamp() >= scanStart ? "discard-of-fresh-copy" : "discard", half.getKeys());
                super.resolveDiscardMsg(half);
            }
        };
        listener.setBrokerController(controller);
        controller.setTransactionalMessageCheckListener(listener);
        Fields.set(controller, "transactionalMessageCheckService", new TransactionalMessageCheckService(controller) {
            @Override
            public void run() {
                try {
                    time.sleepUntil(0);
                } catch (InterruptedException stopped) {
                    return;
                }
                super.run();
            }

            @Override
            protected void onWaitEnd() {
                scanStart = System.currentTimeMillis();
                report("scan", "-");
                super.onWaitEnd();
                report("scan-end", "-");
            }
        });
    }
}
