package halfwheel.shop;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import halfwheel.stage.Life;
import halfwheel.stage.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** One RabbitMQ node with default settings. Cases share it, each with queues of its own. */
final class RabbitMq {
    final Server server;
    String version;

    RabbitMq() throws Exception {
        Path folder = Files.createDirectories(Path.of("rabbitmq").toAbsolutePath());
        Files.writeString(folder.resolve("rabbitmq.conf"), "listeners.tcp.1 = 127.0.0.1:5672\n");
        // It is no child of the server, so it outlives a crash.
        new ProcessBuilder(Server.program("epmd")).inheritIO().start();
        ProcessBuilder command = new ProcessBuilder(Server.PREFIX.resolve("lib/rabbitmq/sbin/rabbitmq-server").toString());
        command.environment().putAll(Map.of(
                "PATH", Server.PREFIX.resolve("bin") + ":" + System.getenv("PATH"),
                "HOME", folder.toString(),
                "RABBITMQ_NODENAME", "rabbit@localhost",
                "RABBITMQ_CONFIG_FILE", folder + "/rabbitmq.conf",
                "RABBITMQ_MNESIA_BASE", folder + "/data",
                "RABBITMQ_LOG_BASE", folder + "/log",
                "RABBITMQ_ENABLED_PLUGINS_FILE", folder + "/plugins",
                "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none"));
        server = new Server(command, () -> {
            try (Connection connection = connect(new Life())) {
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

    /** A crash closes the socket, with no goodbye. */
    Connection connect(Life life) throws Exception {
        life.check();
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setAutomaticRecoveryEnabled(false);
        factory.setSocketConfigurator(socket -> {
            socket.setTcpNoDelay(true);
            life.onCrash(socket);
        });
        return factory.newConnection();
    }
}
