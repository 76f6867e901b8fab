package halfwheel.kafkashop;

import halfwheel.common.Fields;
import halfwheel.stage.Life;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.AbstractCoordinator;

/** A consumer that can die as a process does. `close` would commit and leave the group, so its threads are stopped instead. */
final class Mortal {
    private Mortal() {}

    @SuppressWarnings("unchecked")
    static Consumer<String, String> of(Consumer<String, String> real, Life life) {
        life.onCrash(() -> {
            real.wakeup();
            Field delegate = KafkaConsumer.class.getDeclaredField("delegate");
            Method stopHeartbeats = AbstractCoordinator.class.getDeclaredMethod("closeHeartbeatThread");
            AccessibleObject.setAccessible(new AccessibleObject[] {delegate, stopHeartbeats}, true);
            stopHeartbeats.invoke(Fields.get(delegate.get(real), "coordinator"));
        });
        InvocationHandler handler = (proxy, method, arguments) -> {
            stopIfOver(life);
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            } finally {
                stopIfOver(life);
            }
        };
        return (Consumer<String, String>) Proxy.newProxyInstance(Mortal.class.getClassLoader(), new Class<?>[] {Consumer.class}, handler);
    }

    private static void stopIfOver(Life life) throws InterruptedException {
        if (life.isOver()) {
            Thread.sleep(Long.MAX_VALUE);
        }
    }
}
