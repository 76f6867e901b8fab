package halfwheel.rocketmq;

import halfwheel.common.Fields;
import halfwheel.stage.Life;
import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;

/** What a producer and a consumer have in common: a name, and a way to die. */
final class Clients {
    private static final AtomicInteger LIVES = new AtomicInteger();

    private Clients() {}

    /** Queues are allocated in the order of the clients' names, so the name starts with the instance's number. */
    static void configure(ClientConfig client, Names names, Life life) {
        client.setNamesrvAddr(names.nameServer());
        client.setInstanceName(life.instance + "-" + LIVES.incrementAndGet());
    }

    /** With no broker's address left, a client can neither send, nor commit, nor unregister: its sockets just close. */
    static void dieWith(Life life, ClientConfig client, Runnable shutdown) {
        MQClientInstance instance = MQClientManager.getInstance().getOrCreateMQClientInstance(client);
        life.connectsFrom(() -> {
            Map<String, Object> channels = Fields.get(instance.getMQClientAPIImpl().getRemotingClient(), "channelTables");
            return channels.values().stream()
                    .map(wrapper -> (InetSocketAddress) Fields.<ChannelFuture>get(wrapper, "channelFuture").channel().localAddress())
                    .filter(Objects::nonNull).map(InetSocketAddress::getPort).toList();
        });
        life.onCrash(() -> {
            Fields.<Map<?, ?>>get(instance, "brokerAddrTable").clear();
            instance.getMQClientAPIImpl().shutdown();
            new Thread(shutdown).start();
        });
    }
}
