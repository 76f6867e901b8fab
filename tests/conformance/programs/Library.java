import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Each public method is a program. What it prints and throws must be the same on a JVM. */
public class Library {
    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void strings() {
        String key = " order:订单:42 ";
        show(key.length(), key.trim(), key.indexOf(":"), key.lastIndexOf(':'), key.substring(7, 9), key.charAt(8));
        show(key.contains("单"), key.startsWith(" o"), key.endsWith("2"), key.toUpperCase(), key.hashCode());
        show(key.replace(":", "::"), "ab".repeat(3), "a".compareTo("c"), "Ab".equalsIgnoreCase("aB"), " ".isBlank());
        key.substring(20);
    }

    public static void splitting() {
        show((Object[]) "a,b,,c,,".split(","));
        show("".split(",").length, "a|b".split("\\|").length, String.join("-", List.of("x", "y")), String.join("-", "p", "q"));
    }

    public static void formatting() {
        show(String.format("%s:%d %5d|%-4s|%03d %.2f %.0f %x%%", null, 5L, 42, "a", -7, 2.675, 0.5, 255));
    }

    public static void bytes() {
        byte[] body = "订单A".getBytes(StandardCharsets.UTF_8);
        show(body.length, body[0], new String(body, StandardCharsets.UTF_8).length(), new String(new char[] {'o', 'k'}));
    }

    public static void builders() {
        StringBuilder text = new StringBuilder().append(1).append('c').append(2.0).append((Object) null);
        show(text.length(), text.insert(0, "x").deleteCharAt(2).reverse().toString());
    }

    public static void parsing() {
        show(Integer.parseInt("-12"), Long.valueOf("+7"), Double.parseDouble("1.5"), Boolean.parseBoolean("TRUE"));
        Integer.parseInt("3000000000");
    }

    public static void parsingNull() {
        Long.parseLong(null);
    }

    public static void arithmetic() {
        show(Math.abs(-3), Math.abs(-3L), Math.max(1, 2.5), Math.round(2.5), Math.round(-2.5), Math.ceil(1.2));
        show(Math.floor(-1.2), Math.pow(2, 10), Math.sqrt(2), Long.hashCode(-1L), Integer.toHexString(-1));
        Math.addExact(Integer.MAX_VALUE, 1);
    }

    public static void money() {
        BigDecimal price = new BigDecimal("19.90");
        show(price.multiply(BigDecimal.valueOf(3)), price.subtract(new BigDecimal("20")), price.intValue());
        show(price.equals(new BigDecimal("19.9")), price.compareTo(new BigDecimal("19.9")), BigDecimal.ZERO.signum());
    }

    public static void listsRemoveByIndexOrValue() {
        List<Integer> list = new ArrayList<>(List.of(5, 1, 7, 2));
        list.remove(1);
        list.remove(Integer.valueOf(2));
        list.add(0, 9);
        show(list, list.indexOf(7), list.set(0, 3), list.contains(3), list.equals(List.of(3, 5, 7)), list.hashCode());
        list.get(3);
    }

    public static void changingAListInALoopThrows() {
        List<String> list = new ArrayList<>(Arrays.asList("a", "b", "c"));
        for (String item : list) list.remove(item);
    }

    public static void iteratorsRemove() {
        List<Integer> list = new LinkedList<>(List.of(1, 2, 3, 4));
        for (Iterator<Integer> items = list.iterator(); items.hasNext(); ) {
            if (items.next() % 2 == 0) items.remove();
        }
        show(list.removeIf(item -> item > 2), list);
    }

    public static void fixedListsRefuseChanges() {
        List<String> list = Arrays.asList("a");
        show(list.set(0, "b"), list);
        List.of("a").add("b");
    }

    public static void sorting() {
        List<String> words = new ArrayList<>(List.of("pear", "fig", "plum", "apple"));
        words.sort(Comparator.comparing(String::length).reversed());
        show(words.toString());
        Collections.sort(words);
        show(words, Collections.max(words));
    }

    public static void queues() {
        Deque<Integer> deque = new ArrayDeque<>();
        deque.offer(1);
        deque.push(0);
        deque.addLast(2);
        show(deque.peek(), deque.poll(), deque.pollLast(), deque.pop(), deque.poll());
        deque.pop();
    }

    public static void hashMapsKeepTheJdksOrder() {
        Map<String, Integer> map = new HashMap<>();
        for (int i = 0; i < 40; i++) map.put("order-" + i * 7, i);
        map.remove("order-14");
        show(map, map.size(), map.containsValue(3), map.hashCode());
    }

    public static void mapsUpdateInPlace() {
        Map<String, Integer> map = new LinkedHashMap<>();
        show(map.putIfAbsent("b", 1), map.putIfAbsent("b", 2), map.merge("b", 5, Integer::sum));
        show(map.computeIfAbsent("a", key -> 7), map.computeIfPresent("z", (key, old) -> 1), map.replace("a", 7, 8));
        show(map.compute("b", (key, old) -> null), map.getOrDefault("b", -1), map.remove("a", 1), map);
    }

    public static void mapViewsAreLive() {
        Map<Integer, String> map = new TreeMap<>(Map.of(3, "c", 1, "a", 2, "b"));
        map.keySet().remove(2);
        for (Map.Entry<Integer, String> entry : map.entrySet()) entry.setValue(entry.getValue() + entry.getKey());
        show(map.values().toString(), map.entrySet().removeIf(entry -> entry.getKey() == 1), map);
        map.put(0, "z");
        for (Integer key : map.keySet()) map.remove(key);
    }

    public static void concurrentMapsRefuseNull() {
        ConcurrentHashMap<String, Integer> map = new ConcurrentHashMap<>();
        map.put("a", 1);
        map.computeIfAbsent("b", key -> 2);
        for (String key : map.keySet()) map.remove(key);
        show(map, new HashMap<String, Integer>().get(null));
        map.get(null);
    }

    public static void sets() {
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        show(seen.add(1L), seen.add(1L), seen.contains(1), seen.contains(1L), new TreeSet<>(List.of("b", "a", "b")));
        show(new LinkedHashSet<>(List.of(3, 1, 3)), new HashSet<>(List.of(20, 3)).equals(Set.of(3, 20)));
    }

    public static void optionals() {
        Optional<String> absent = Optional.ofNullable(null);
        show(absent.map(String::length).orElse(-1), Optional.of("a").filter(text -> !text.isEmpty()), absent);
        absent.ifPresentOrElse(Library::show, () -> show("none"));
        absent.orElseThrow(() -> new IllegalStateException("absent"));
    }

    public static void emptyOptionalThrows() {
        Optional.empty().get();
    }

    public static void streamsAreLazy() {
        show(Stream.of(1, 2, 3, 4).peek(Library::show).filter(item -> item % 2 == 0).findFirst().get());
        show(IntStream.range(0, 9).skip(2).limit(3).sum(), Stream.of("a", "bb").anyMatch(String::isEmpty));
    }

    public static void collectors() {
        List<String> words = List.of("fig", "pear", "plum", "fig");
        show(words.stream().distinct().sorted().collect(Collectors.joining(",", "<", ">")), words.stream().count());
        show(words.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())));
        show(words.stream().flatMap(word -> Stream.of(word, "-")).toList(), words.stream().mapToLong(String::length).sum());
        words.stream().collect(Collectors.toMap(word -> word, String::length));
    }

    public static void atomics() {
        AtomicInteger count = new AtomicInteger();
        AtomicBoolean isDone = new AtomicBoolean();
        AtomicReference<String> last = new AtomicReference<>("a");
        show(count.getAndIncrement(), count.addAndGet(5), count.compareAndSet(6, 9), count.compareAndSet(6, 1), count.get());
        show(isDone.compareAndSet(false, true), isDone.compareAndSet(false, true), last.getAndSet("b"), last);
        show(new AtomicLong(Integer.MAX_VALUE).incrementAndGet(), count.updateAndGet(value -> value * 2));
    }

    public static void locks() {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        show(lock.tryLock(), lock.isHeldByCurrentThread());
        lock.unlock();
        lock.unlock();
        lock.unlock();
    }

    public static void durations() {
        show(TimeUnit.MINUTES.toMillis(30), Duration.ofHours(2).toMinutes(), Duration.ofSeconds(60).equals(Duration.ofMinutes(1)));
    }

    public static void objects() {
        show(Objects.equals(null, null), Objects.hash(1, "a", null), Objects.toString(null, "-"), Objects.isNull(1));
        Objects.requireNonNull(null, "id");
    }
}
