package halfwheel.spring;

import com.google.gson.JsonElement;
import com.zaxxer.hikari.HikariDataSource;
import halfwheel.beans.Clients;
import halfwheel.beans.FaultPoints;
import halfwheel.beans.MessageSender;
import halfwheel.beans.OrderMapper;
import halfwheel.beans.Sql;
import halfwheel.beans.StockMapper;
import halfwheel.beans.TableMapper;
import halfwheel.common.Table;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.env.MapPropertySource;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** A service's Spring context: the code's classes, in a class loader of their own, and the beans that they use. */
final class Context {
    /** Class proxies are Spring Boot's default. */
    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Transactions {}

    final AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext();
    private final Table plan;

    /** `plan` is what {@link Service} hands to each life. */
    Context(Table plan, TransactionMQProducer producer) throws Exception {
        this.plan = plan;
        ClassLoader code = new URLClassLoader(new URL[] {Path.of(plan.text("folder")).toUri().toURL()}, Context.class.getClassLoader());
        spring.setClassLoader(code);
        FaultPoints points = new FaultPoints(plan.number("driver_port", 0));
        addSettings();
        addDatabase(points);
        addClients(new Clients(points), producer);
        spring.register(Transactions.class);
        for (String name : names("classes")) {
            spring.registerBean(name, code.loadClass(FaultPoints.PACKAGE + "." + name));
        }
        spring.refresh();
    }

    /** The beans of the code's classes, as other beans see them. */
    List<Object> codeBeans() {
        return names("classes").stream().map(spring::getBean).toList();
    }

    private void addSettings() {
        Table orders = plan.table("scenario").table("orders");
        Table stock = plan.table("scenario").table("stock");
        spring.getEnvironment().getPropertySources().addFirst(new MapPropertySource("scenario", Map.of(
                "spring.application.name", plan.text("service"),
                "orders.on_exception", orders.text("on_exception", "unknown"),
                "stock.dedupe_by", stock.text("dedupe_by", "order-id"),
                "stock.redis_ttl", stock.text("redis_ttl", "5m"),
                "stock.delete_on_error", stock.text("delete_on_error", "false"))));
        DefaultConversionService conversions = new DefaultConversionService();
        conversions.addConverter(String.class, Duration.class, text -> Duration.ofMillis(Table.parseMillis(text)));
        spring.getBeanFactory().setConversionService(conversions);
    }

    private void addDatabase(FaultPoints points) {
        Table scenario = plan.table("scenario");
        HikariDataSource source = new HikariDataSource();
        source.setJdbcUrl(plan.text("database"));
        source.setMinimumIdle(1);
        Sql sql = new Sql(source, points);
        // The pool opens at its first use, which takes long enough to make an order late.
        sql.asOne().execute(status -> sql.jdbc().queryForList("SELECT id FROM orders WHERE id = ?", String.class, ""));
        var transactions = new Clients(points).transactions(source);
        add("transactionManager", transactions);
        add("transactionTemplate", new TransactionTemplate(transactions));
        add("orderMapper", new OrderMapper(sql, scenario));
        add("stockMapper", new StockMapper(sql, scenario.table("stock").millis("takes", 50)));
        names("table_mappers").forEach(bean -> add(bean, new TableMapper(sql, TableMapper.tableOf(bean))));
    }

    private void addClients(Clients clients, TransactionMQProducer producer) {
        List<String> used = names("beans");
        if (used.contains("redisTemplate") || used.contains("stringRedisTemplate")) {
            add("redisTemplate", clients.redis(plan.number("redis_port", 0)));
        }
        if (used.contains("redissonClient")) {
            add("redissonClient", clients.redisson(plan.number("redis_port", 0)));
        }
        var template = clients.rocketMq(producer);
        add("producer", producer);
        add("rocketMQTemplate", template);
        add("messageSender", new MessageSender(template));
        add("log", LoggerFactory.getLogger(FaultPoints.PACKAGE));
    }

    private void add(String name, Object bean) {
        spring.getBeanFactory().registerSingleton(name, bean);
    }

    private List<String> names(String key) {
        return plan.values(key).stream().map(JsonElement::getAsString).toList();
    }
}
