package halfwheel.rocketmq;

import halfwheel.common.Fields;
import halfwheel.common.Table;
import halfwheel.common.Timeline;
import halfwheel.stage.Faults;
import halfwheel.stage.Stock;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.transaction.TransactionalMessageCheckService;
import org.apache.rocketmq.broker.transaction.queue.DefaultTransactionalMessageCheckListener;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.ServiceThread;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.store.config.BrokerRole;
import org.apache.rocketmq.store.config.MessageStoreConfig;

/** The real broker in this JVM, with its checks and discards observed. What the scenario does not set stays default. */
final class LocalBroker implements Broker {
    private final Names names;
    private final Role role;
    private final Table scenario;
    private final Faults faults;
    private final Consumer<String> events;
    private final Timeline time = new Timeline(Long.MAX_VALUE);
    private BrokerController controller;
    private volatile long scanStart;

    LocalBroker(Names names, Role role, Table scenario, Consumer<String> events) {
        this.names = names;
        this.role = role;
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
        config.setSlaveReadEnable(settings.flag("slave_read", false));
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
        config.setNamesrvAddr(names.nameServer());
        config.setBrokerId(role == Role.SLAVE ? 1 : 0);
        NettyServerConfig network = new NettyServerConfig();
        network.setListenPort(names.port(role));
        controller = new BrokerController(config, network, new NettyClientConfig(), storeConfig());
        // 5.x scans its own jar here and then closes it, under any other broker that is doing the same.
        synchronized (LocalBroker.class) {
            if (!controller.initialize()) {
                throw new IllegalStateException("the broker could not load its store");
            }
        }
        createTopic(names.topic(), Shop.queues(scenario));
        Stock.names(scenario).forEach(service -> createTopic(MixAll.getRetryTopic(names.group(service)), 1));
        observeChecks();
        RequestFaults.install(controller, faults, time);
        controller.start();
        if (Main.isVersion5()) {
            // It only saves statistics, and its loop can spin.
            Fields.<ServiceThread>get(controller, "transactionMetricsFlushService").makeStop();
        }
    }

    @Override
    public void beginAt(long wallClock) throws ReflectiveOperationException {
        if (role == Role.SLAVE && Main.isVersion5()) {
            Fields.set(controller, "lastSyncTimeMs", wallClock);
        }
        time.beginAt(wallClock);
    }

    /** Dead letters are read from the store at the end, since nobody consumes them. */
    @Override
    public void stop() throws Exception {
        var store = controller.getMessageStore();
        String deadLetters = MixAll.getDLQTopic(names.group("stock"));
        for (long offset = 0; offset < store.getMaxOffsetInQueue(deadLetters, 0); offset++) {
            MessageExt letter = store.lookMessageByOffset(store.getCommitLogOffsetInQueue(deadLetters, 0, offset));
            events.accept("parked " + letter.getKeys() + " " + letter.getStoreTimestamp());
        }
        new Thread(controller::shutdown).start();
    }

    private MessageStoreConfig storeConfig() throws ReflectiveOperationException {
        Path folder = names.store(role);
        MessageStoreConfig store = new MessageStoreConfig();
        store.setStorePathRootDir(folder.toString());
        store.setStorePathCommitLog(folder.resolve("commitlog").toString());
        store.setHaListenPort(names.port(role) + 1);
        store.setMappedFileSizeCommitLog(8 << 20);
        store.setMappedFileSizeConsumeQueue(20_000);
        store.setMaxHashSlotNum(1_000);
        store.setMaxIndexNum(4_000);
        store.setMessageDelayLevel(delayLevels(scenario));
        boolean waitsForSlave = role == Role.MASTER && scenario.table("rocketmq").is("replication", "sync");
        store.setBrokerRole(role == Role.SLAVE ? BrokerRole.SLAVE : waitsForSlave ? BrokerRole.SYNC_MASTER : BrokerRole.ASYNC_MASTER);
        if (Main.isVersion5()) {
            Fields.set(store, "timerWheelEnable", scenario.is("delay", "timer-message"));
            // `replication = "sync"` stands for these too: without them a 5.x SYNC_MASTER waits for nobody.
            Fields.set(store, "totalReplicas", waitsForSlave ? 2 : 1);
            Fields.set(store, "inSyncReplicas", waitsForSlave ? 2 : 1);
        }
        return store;
    }

    /** Each topic is given with its number of queues. */
    void addTopics(Map<String, Integer> topics) {
        topics.forEach(this::createTopic);
        controller.registerBrokerAll(true, false, true);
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
                report("check", Names.orderOf(half));
                if (!faults.drops("check", Names.orderOf(half))) {
                    super.sendCheckMessage(half);
                }
            }

            @Override
            public void resolveDiscardMsg(MessageExt half) {
                report(half.getStoreTimestamp() >= scanStart ? "discard-of-fresh-copy" : "discard", Names.orderOf(half));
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
