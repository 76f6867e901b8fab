package halfwheel.shop;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import halfwheel.common.Table;
import halfwheel.stage.Life;
import halfwheel.stage.Server;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;

/** One RabbitMQ node. Cases share it, each with queues of its own, and agree on the settings of the whole node. */
final class RabbitMq {
    final Server server;
    String version;
    /** Asks whether the broker has started, so it alone may connect before the broker is due back. */
    private final Life probe = new Life();

    RabbitMq(Table scenario) throws Exception {
        Path folder = Files.createDirectories(Path.of("rabbitmq").toAbsolutePath());
        Table settings = scenario.table("rabbitmq");
        Files.writeString(folder.resolve("rabbitmq.conf"),
                "listeners.tcp.1 = 127.0.0.1:5672\nconsumer_timeout = " + settings.millis("consumer_timeout", 1_800_000) + "\n");
        // It is no child of the server, so it outlives a crash.
        new ProcessBuilder(Server.program("servers", "epmd")).inheritIO().start();
        ProcessBuilder command = new ProcessBuilder(Server.prefix("servers").resolve("lib/rabbitmq/sbin/rabbitmq-server").toString());
        command.environment().putAll(Map.of(
                "PATH", Server.prefix("servers").resolve("bin") + ":" + System.getenv("PATH"),
                "HOME", folder.toString(),
                "RABBITMQ_NODENAME", "rabbit@localhost",
                "RABBITMQ_CONFIG_FILE", folder + "/rabbitmq.conf",
                "RABBITMQ_MNESIA_BASE", folder + "/data",
                "RABBITMQ_LOG_BASE", folder + "/log",
                "RABBITMQ_ENABLED_PLUGINS_FILE", folder + "/plugins",
                "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none"
                        + " -rabbit channel_tick_interval " + settings.millis("channel_tick", 60_000)));
        if (scenario.is("delay", "delay-plugin")) {
            String plugin = Objects.requireNonNull(System.getenv("DELAY_PLUGIN"), "set DELAY_PLUGIN to the folder that holds the plugin");
            command.environment().put("RABBITMQ_PLUGINS_DIR", Server.prefix("servers").resolve("lib/rabbitmq/plugins") + ":" + plugin);
            Files.writeString(folder.resolve("plugins"), "[rabbitmq_delayed_message_exchange].\n");
        }
        server = new Server(command, () -> {
            try (Connection connection = connect(probe)) {
                version = "RabbitMQ " + connection.getServerProperties().get("version");
                return true;
            }
        });
        warmUp("classic");
        warmUp("quorum");
    }

    /** Erlang and Java both load code on first use, which would make the first delivery late. */
    private void warmUp(String type) throws Exception {
        try (Connection connection = connect(new Life())) {
            Channel channel = connection.createChannel();
            channel.queueDeclare(type, true, false, false, Map.of("x-queue-type", type, "x-dead-letter-exchange", "amq.fanout"));
            channel.confirmSelect();
            channel.basicPublish("", type, MessageProperties.PERSISTENT_BASIC, new byte[0]);
            channel.waitForConfirmsOrDie();
            CountDownLatch deliveries = new CountDownLatch(2);
            channel.basicConsume(type, (tag, delivery) -> {
                channel.basicNack(delivery.getEnvelope().getDeliveryTag(), false, deliveries.getCount() > 1);
                deliveries.countDown();
            }, tag -> {});
            deliveries.await();
        }
    }

    Connection connect(Life life) throws Exception {
        life.check();
        return factory(life).newConnection();
    }

    /** A crash closes the sockets, with no goodbye. A broker that is not yet due back refuses them. */
    ConnectionFactory factory(Life life) {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        // Spring AMQP turns the client's recovery off too, and reconnects by itself.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setSocketConfigurator(socket -> {
            if (life.isOver() || life != probe && !server.isUp()) {
                throw new ConnectException();
            }
            socket.setTcpNoDelay(true);
            life.onCrash(socket);
            life.connectsFrom(() -> List.of(socket.getLocalPort()));
        });
        return factory;
    }
}
