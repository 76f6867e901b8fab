package halfwheel.beans;

import java.lang.reflect.Proxy;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.apache.rocketmq.spring.support.RocketMQMessageConverter;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessagingException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.util.ReflectionUtils;

/** The real clients, with their default settings, and a fault point around each call that leaves the process. */
public record Clients(FaultPoints points) {
    public PlatformTransactionManager transactions(DataSource source) {
        return new JdbcTransactionManager(source) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                points.commit(status.getTransactionName(), () -> super.doCommit(status));
            }
        };
    }

    public StringRedisTemplate redis(int port) {
        LettuceConnectionFactory connections = new LettuceConnectionFactory("127.0.0.1", port);
        connections.afterPropertiesSet();
        StringRedisTemplate template = new StringRedisTemplate(connections) {
            @Override
            public <T> T execute(RedisCallback<T> action, boolean exposesConnection, boolean pipelines) {
                return points.around(Clients::redisFailure, () -> super.execute(action, exposesConnection, pipelines));
            }
        };
        template.opsForValue().get("connect before time 0");
        return template;
    }

    public RedissonClient redisson(int port) {
        Config config = new Config();
        config.useSingleServer().setAddress("redis://127.0.0.1:" + port);
        RedissonClient client = Redisson.create(config);
        Function<String, RLock> locks = name -> {
            RLock lock = client.getLock(name);
            return (RLock) Proxy.newProxyInstance(RLock.class.getClassLoader(), new Class<?>[] {RLock.class}, (proxy, method, arguments) ->
                    points.around(Clients::redisFailure, () -> ReflectionUtils.invokeMethod(method, lock, arguments)));
        };
        return (RedissonClient) Proxy.newProxyInstance(
                RedissonClient.class.getClassLoader(), new Class<?>[] {RedissonClient.class}, (proxy, method, arguments) ->
                        method.getName().equals("getLock") ? locks.apply((String) arguments[0]) : method.invoke(client, arguments));
    }

    public RocketMQTemplate rocketMq(TransactionMQProducer producer) {
        RocketMQTemplate template = new RocketMQTemplate() {
            @Override
            public SendResult syncSend(String destination, Message<?> message, long timeout) {
                return points.around(() -> new MessagingException("a fault"), () -> super.syncSend(destination, message, timeout));
            }
        };
        template.setProducer(producer);
        template.setMessageConverter(new RocketMQMessageConverter().getMessageConverter());
        // The converter's first use takes long enough to make an order late.
        template.getMessageConverter().toMessage(new Order("", ""), null);
        return template;
    }

    private static RuntimeException redisFailure() {
        return new RedisConnectionFailureException("a fault");
    }
}
