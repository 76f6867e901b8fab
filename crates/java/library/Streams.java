// Sequential streams. As in the JDK, each item goes through every stage before the next begins, and
// none goes further than the result needs.

/** Offers its items to a sink until that answers false, and says whether it never did. */
interface $Source<T> {
    boolean $feed(Predicate<T> sink);
}

class Stream<T> {
    $Source<T> $source;

    Stream($Source<T> source) { $source = source; }

    static <T> Stream<T> of(T... items) { return over(items); }

    static <T> Stream<T> over(Iterable<T> items) {
        return new Stream<>(sink -> {
            for (T item : items) {
                if (!sink.test(item)) return false;
            }
            return true;
        });
    }

    boolean allMatch(Predicate<T> test) { return $source.$feed(test); }
    boolean noneMatch(Predicate<T> test) { return allMatch(item -> !test.test(item)); }
    boolean anyMatch(Predicate<T> test) { return !noneMatch(test); }
    Stream<T> filter(Predicate<T> test) { return new Stream<>(sink -> allMatch(item -> !test.test(item) || sink.test(item))); }
    <R> Stream<R> map(Function<T, R> change) { return new Stream<>(sink -> allMatch(item -> sink.test(change.apply(item)))); }
    <R> Stream<R> flatMap(Function<T, Stream<R>> each) { return new Stream<>(sink -> allMatch(item -> each.apply(item).allMatch(sink))); }
    <R> Stream<R> mapToObj(Function<T, R> change) { return map(change); }
    Stream<Integer> mapToInt(Function<T, Integer> change) { return map(change); }
    Stream<Long> mapToLong(Function<T, Long> change) { return map(item -> change.apply(item).longValue()); }
    Stream<T> boxed() { return this; }
    Stream<T> sorted() { return sorted(null); }
    Stream<T> distinct() { return filter(new HashSet<T>()::add); }
    Optional<T> findAny() { return findFirst(); }
    Optional<T> max() { return max(Comparator.naturalOrder()); }
    Optional<T> min() { return min(Comparator.naturalOrder()); }
    Optional<T> max(Comparator<T> order) { return reduce((one, other) -> order.compare(one, other) >= 0 ? one : other); }
    Optional<T> min(Comparator<T> order) { return max(order.reversed()); }
    long count() { return map(item -> 1).sum(); }
    <N> N sum() { return reduce(0, (one, other) -> one + other) + 0; }
    List<T> toList() { return new $FixedList<>($toArrayList().toArray(), false); }
    <R> R collect($Collector<T, R> collector) { return collector.$collect($toArrayList()); }

    void forEach(Consumer<T> action) {
        allMatch(item -> {
            action.accept(item);
            return true;
        });
    }

    List<T> $toArrayList() {
        List<T> items = new ArrayList<>();
        forEach(item -> items.add(item));
        return items;
    }

    Stream<T> peek(Consumer<T> action) {
        return map(item -> {
            action.accept(item);
            return item;
        });
    }

    Stream<T> sorted(Comparator<T> order) {
        return new Stream<>(sink -> {
            List<T> items = $toArrayList();
            items.sort(order);
            return over(items).allMatch(sink);
        });
    }

    Stream<T> skip(long count) {
        long[] seen = {0};
        return filter(item -> ++seen[0] > count);
    }

    Stream<T> limit(long count) {
        long[] seen = {0};
        return new Stream<>(sink -> count == 0 || allMatch(item -> sink.test(item) && ++seen[0] < count) || seen[0] == count);
    }

    Optional<T> findFirst() {
        List<T> first = limit(1).$toArrayList();
        return first.isEmpty() ? Optional.empty() : Optional.of(first.get(0));
    }

    T reduce(T initial, BinaryOperator<T> combine) {
        Object[] result = {initial};
        forEach(item -> result[0] = combine.apply(result[0], item));
        return result[0];
    }

    Optional<T> reduce(BinaryOperator<T> combine) {
        return Optional.ofNullable(reduce(null, (result, item) -> result == null ? item : combine.apply(result, item)));
    }
}

class IntStream {
    static Stream<Integer> of(int... items) { return Stream.over(items); }
    static Stream<Integer> rangeClosed(int from, int to) { return range(from, to + 1); }

    static Stream<Integer> range(int from, int to) {
        return new Stream<>(sink -> {
            for (int i = from; i < to; i++) {
                if (!sink.test(i)) return false;
            }
            return true;
        });
    }
}

interface $Collector<T, R> {
    R $collect(List<T> items);
}

class Collectors {
    static $Collector toList() { return items -> items; }
    static $Collector toSet() { return items -> new HashSet<>(items); }
    static $Collector counting() { return items -> (long) items.size(); }
    static $Collector joining() { return joining(""); }
    static $Collector joining(String separator) { return joining(separator, "", ""); }
    static $Collector joining(String separator, String before, String after) { return items -> before + String.join(separator, items) + after; }
    static $Collector groupingBy(Function key) { return groupingBy(key, toList()); }

    static $Collector groupingBy(Function key, $Collector each) {
        return items -> {
            Map groups = new HashMap<>();
            for (Object item : items) groups.computeIfAbsent(key.apply(item), absent -> new ArrayList<>()).add(item);
            for (Map.Entry group : groups.entrySet()) group.setValue(each.$collect(group.getValue()));
            return groups;
        };
    }

    static $Collector toMap(Function key, Function value) {
        return toMap(key, value, (one, other) -> {
            throw new IllegalStateException("Duplicate key");
        });
    }

    static $Collector toMap(Function key, Function value, BinaryOperator combine) {
        return items -> {
            Map map = new HashMap<>();
            for (Object item : items) map.merge(key.apply(item), Objects.requireNonNull(value.apply(item)), combine);
            return map;
        };
    }
}
