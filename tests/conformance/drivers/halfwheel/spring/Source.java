package halfwheel.spring;

import halfwheel.beans.FaultPoints;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A file of the shop's Java, as the engine is given it: the scenario's `code`, or a built-in file. */
record Source(String name, String text) {
    /** The name of the scenario's own file, and of the class around bare members. */
    static final String CODE = "Code";

    private static final String MARK = " //# ";
    private static final Pattern CLASS = Pattern.compile("(?m)^(public )?class (\\w+).*\\{");
    private static final Pattern MAPPER = Pattern.compile("\\b[a-z]\\w*Mapper\\b");
    private static final List<String> IMPORTS = List.of(
            "com.alibaba.fastjson.JSON", "halfwheel.beans.*", "java.nio.charset.*", "java.time.*", "java.util.*",
            "java.util.concurrent.*", "org.apache.rocketmq.client.exception.*", "org.apache.rocketmq.client.producer.*",
            "static org.apache.rocketmq.client.producer.LocalTransactionState.*", "org.apache.rocketmq.common.message.*",
            "org.apache.rocketmq.spring.core.*", "org.redisson.api.RLock", "org.redisson.api.RedissonClient", "org.slf4j.Logger",
            "org.springframework.beans.factory.annotation.*", "org.springframework.dao.*",
            "org.springframework.data.redis.core.*", "org.springframework.messaging.MessagingException",
            "org.springframework.scheduling.annotation.*", "org.springframework.stereotype.*",
            "org.springframework.transaction.annotation.*", "org.springframework.transaction.support.*");
    /** The types of the beans that need no declaration. Any other mapper is a table. */
    private static final Map<String, String> BEANS = Map.of(
            "orderMapper", "OrderMapper", "stockMapper", "StockMapper", "redisTemplate", "StringRedisTemplate",
            "stringRedisTemplate", "StringRedisTemplate", "redissonClient", "RedissonClient", "rocketMQTemplate", "RocketMQTemplate",
            "producer", "TransactionMQProducer", "messageSender", "MessageSender", "transactionTemplate", "TransactionTemplate",
            "log", "Logger");

    /** Adds a package, imports and a field for each bean that is used. Every line keeps its number. */
    String completed() {
        String header = "package " + FaultPoints.PACKAGE + "; "
                + IMPORTS.stream().map(name -> "import " + name + "; ").collect(Collectors.joining());
        String fields = beans().stream()
                .map(bean -> " @Autowired private " + BEANS.getOrDefault(bean, "TableMapper") + " " + bean + ";")
                .collect(Collectors.joining());
        Matcher classes = CLASS.matcher(text);
        return header + (classes.find() ? classes.replaceAll("$0" + fields) : "class " + CODE + " {" + fields + " " + text + "}");
    }

    List<String> classes() {
        List<String> declared = CLASS.matcher(text).results().map(match -> match.group(2)).toList();
        return declared.isEmpty() ? List.of(CODE) : declared;
    }

    Set<String> beans() {
        Set<String> beans = MAPPER.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(TreeSet::new));
        BEANS.keySet().stream().filter(bean -> text.contains(bean + ".")).forEach(beans::add);
        return beans;
    }

    List<String> tableMappers() {
        return beans().stream().filter(bean -> !BEANS.containsKey(bean)).toList();
    }

    boolean defines(String method) {
        return text.contains(" " + method + "(");
    }

    /** The name by which a fault knows a call on this line. In a built-in file it is the first word of the line's mark. */
    String stepAt(int line) {
        if (name.equals(CODE)) {
            return "line:" + line;
        }
        String[] parts = text.lines().toList().get(line - 1).split(MARK);
        return parts.length > 1 ? parts[1].split(" ")[0] : "-";
    }
}
