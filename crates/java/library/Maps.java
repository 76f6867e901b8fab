// Maps and sets. A `HashMap` has the JDK's buckets, so that a loop usually meets its keys in the same
// order.

interface Map<K, V> {
    interface Entry<K, V> {
        K getKey();
        V getValue();
        V setValue(V value);
    }

    int size();
    V get(Object key);
    V put(K key, V value);
    V remove(Object key);
    boolean containsKey(Object key);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();

    static <K, V> Entry<K, V> entry(K key, V value) { return of(key, value).entrySet().iterator().next(); }

    static <K, V> Map<K, V> of(Object... keysAndValues) {
        LinkedHashMap<K, V> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put(Objects.requireNonNull(keysAndValues[i]), Objects.requireNonNull(keysAndValues[i + 1]));
        }
        map.$isFixed = true;
        return map;
    }

    default boolean isEmpty() { return size() == 0; }
    default boolean containsValue(Object value) { return values().contains(value); }
    default V getOrDefault(Object key, V otherwise) { return containsKey(key) ? get(key) : otherwise; }
    default V putIfAbsent(K key, V value) { return get(key) == null ? put(key, value) : get(key); }
    default V replace(K key, V value) { return containsKey(key) ? put(key, value) : null; }
    default void putAll(Map<K, V> other) { other.forEach((key, value) -> put(key, value)); }
    default void clear() { keySet().clear(); }
    default void forEach(BiConsumer<K, V> action) { entrySet().forEach(e -> action.accept(e.getKey(), e.getValue())); }
    default V computeIfAbsent(K key, Function<K, V> make) { return compute(key, (k, v) -> v == null ? make.apply(k) : v); }

    default V computeIfPresent(K key, BiFunction<K, V, V> change) {
        return compute(key, (k, old) -> old == null ? null : change.apply(k, old));
    }

    default V merge(K key, V value, BiFunction<V, V, V> combine) {
        Objects.requireNonNull(value);
        return compute(key, (k, old) -> old == null ? value : combine.apply(old, value));
    }

    default V compute(K key, BiFunction<K, V, V> change) {
        V value = change.apply(key, get(key));
        if (value == null) remove(key);
        else put(key, value);
        return value;
    }

    default boolean remove(Object key, Object value) {
        boolean holds = containsKey(key) && Objects.equals(get(key), value);
        if (holds) remove(key);
        return holds;
    }

    default boolean replace(K key, V from, V to) {
        boolean holds = containsKey(key) && Objects.equals(get(key), from);
        if (holds) put(key, to);
        return holds;
    }
}

interface ConcurrentMap<K, V> extends Map<K, V> {}

class $Node<K, V> implements Map.Entry<K, V> {
    K key;
    V value;
    int $hash;
    $Node<K, V> $next;

    K getKey() { return key; }
    V getValue() { return value; }
    int hashCode() { return Objects.hashCode(key) ^ Objects.hashCode(value); }
    String toString() { return key + "=" + value; }

    boolean equals(Object other) {
        return other instanceof $Node same && Objects.equals(key, same.key) && Objects.equals(value, same.value);
    }

    V setValue(V next) {
        V old = value;
        value = next;
        return old;
    }
}

class HashMap<K, V> implements Map<K, V> {
    $Node<K, V>[] $buckets = new $Node[16];
    int $size;
    int $changes;
    boolean $isFixed;

    HashMap() {}
    HashMap(int capacity) {}
    HashMap(Map<K, V> other) { putAll(other); }

    int size() { return $size; }
    boolean containsKey(Object key) { return $find(key) != null; }
    Set<K> keySet() { return new $MapSet<>(this); }
    Collection<V> values() { return new $MapView<>(this, node -> node.value); }
    Set<Map.Entry<K, V>> entrySet() { return new $MapView<>(this, node -> node); }
    boolean equals(Object other) { return other instanceof Map same && entrySet().equals(same.entrySet()); }
    int hashCode() { return entrySet().hashCode(); }
    String toString() { return "{" + String.join(", ", entrySet()) + "}"; }
    boolean $failsFast() { return true; }
    void $added($Node<K, V> node) {}
    void $removed($Node<K, V> node) {}

    int $hashOf(Object key) {
        int hash = Objects.hashCode(key);
        return hash ^ hash >>> 16;
    }

    $Node<K, V> $find(Object key) {
        int hash = $hashOf(key);
        $Node<K, V> node = $buckets[hash & $buckets.length - 1];
        while (node != null && !(node.$hash == hash && Objects.equals(key, node.key))) node = node.$next;
        return node;
    }

    V get(Object key) {
        $Node<K, V> node = $find(key);
        return node == null ? null : node.value;
    }

    V put(K key, V value) {
        if ($isFixed) throw new UnsupportedOperationException();
        $Node<K, V> node = $find(key);
        if (node != null) return node.setValue(value);
        node = new $Node<>();
        node.key = key;
        node.value = value;
        node.$hash = $hashOf(key);
        $link(node);
        $added(node);
        $changes++;
        if (++$size > $buckets.length / 4 * 3) {
            $Node<K, V>[] nodes = $inBuckets();
            $buckets = new $Node[2 * $buckets.length];
            for ($Node<K, V> moved : nodes) $link(moved);
        }
        return null;
    }

    void $link($Node<K, V> node) {
        int index = node.$hash & $buckets.length - 1;
        $Node<K, V> last = $buckets[index];
        while (last != null && last.$next != null) last = last.$next;
        node.$next = null;
        if (last == null) $buckets[index] = node;
        else last.$next = node;
    }

    V remove(Object key) {
        if ($isFixed) throw new UnsupportedOperationException();
        $Node<K, V> node = $find(key);
        if (node == null) return null;
        int index = node.$hash & $buckets.length - 1;
        $Node<K, V> before = $buckets[index];
        if (before == node) $buckets[index] = node.$next;
        else {
            while (before.$next != node) before = before.$next;
            before.$next = node.$next;
        }
        $removed(node);
        $changes++;
        $size--;
        return node.value;
    }

    /** In the order of a loop. */
    $Node<K, V>[] $nodes() { return $inBuckets(); }

    $Node<K, V>[] $inBuckets() {
        $Node<K, V>[] nodes = new $Node[$size];
        int next = 0;
        for (int i = 0; i < $buckets.length; i++) {
            for ($Node<K, V> node = $buckets[i]; node != null; node = node.$next) nodes[next++] = node;
        }
        return nodes;
    }
}

class LinkedHashMap<K, V> extends HashMap<K, V> {
    List<$Node<K, V>> $order = new ArrayList<>();

    LinkedHashMap() {}
    LinkedHashMap(int capacity) {}
    LinkedHashMap(Map<K, V> other) { putAll(other); }

    void $added($Node<K, V> node) { $order.add(node); }
    void $removed($Node<K, V> node) { $order.remove($order.indexOf(node)); }
    $Node<K, V>[] $nodes() { return $order.toArray(); }
}

class TreeMap<K, V> extends LinkedHashMap<K, V> {
    TreeMap() {}
    TreeMap(Map<K, V> other) { super(other); }

    K firstKey() { return keySet().stream().findFirst().get(); }
    K lastKey() { return Collections.max(keySet()); }
    int $hashOf(Object key) { return super.$hashOf(Objects.requireNonNull(key)); }

    void $added($Node<K, V> node) {
        int at = $order.size();
        while (at > 0 && node.key.compareTo($order.get(at - 1).key) < 0) at--;
        $order.add(at, node);
    }
}

class ConcurrentHashMap<K, V> extends HashMap<K, V> implements ConcurrentMap<K, V> {
    ConcurrentHashMap() {}
    ConcurrentHashMap(int capacity) {}

    static <E> Set<E> newKeySet() { return new $MapSet<>(new ConcurrentHashMap<>()); }
    boolean $failsFast() { return false; }
    int $hashOf(Object key) { return super.$hashOf(Objects.requireNonNull(key)); }
    V put(K key, V value) { return super.put(key, Objects.requireNonNull(value)); }

    /** Others wait while the function runs, which may take time. */
    V compute(K key, BiFunction<K, V, V> change) {
        synchronized ($Monitors.named(this, $hashOf(key))) {
            return super.compute(key, change);
        }
    }
}

interface Set<E> extends Collection<E> {
    static <E> Set<E> of(E... items) {
        LinkedHashMap<E, Boolean> map = new LinkedHashMap<>();
        for (E item : items) map.put(Objects.requireNonNull(item), true);
        map.$isFixed = true;
        return new $MapSet<>(map);
    }
}

/** The keys, the values or the entries of a map. */
class $MapView<E> implements Set<E> {
    HashMap $map;
    Function<$Node, E> $part;

    $MapView(HashMap map, Function<$Node, E> part) {
        $map = map;
        $part = part;
    }

    int size() { return $map.size(); }
    boolean add(E item) { throw new UnsupportedOperationException(); }
    Iterator<E> iterator() { return new $MapIterator<>(this); }
    boolean equals(Object other) { return other instanceof Set same && size() == same.size() && containsAll(same); }
    int hashCode() { return stream().map(item -> Objects.hashCode(item)).sum(); }
    String toString() { return "[" + String.join(", ", this) + "]"; }
}

class $MapIterator<E> implements Iterator<E> {
    $MapView<E> view;
    $Node[] nodes;
    int next;
    int changes;

    $MapIterator($MapView<E> view) {
        this.view = view;
        nodes = view.$map.$nodes();
        changes = view.$map.$changes;
    }

    boolean hasNext() { return next < nodes.length; }

    E next() {
        if (changes != view.$map.$changes && view.$map.$failsFast()) throw new ConcurrentModificationException();
        if (!hasNext()) throw new NoSuchElementException();
        return view.$part.apply(nodes[next++]);
    }

    void remove() {
        view.$map.remove(nodes[next - 1].key);
        changes = view.$map.$changes;
    }
}

class $MapSet<E> extends $MapView<E> {
    $MapSet(HashMap map) { super(map, node -> node.key); }

    boolean add(E item) { return $map.put(item, true) == null; }
    boolean contains(Object item) { return $map.containsKey(item); }

    boolean remove(Object item) {
        boolean wasThere = contains(item);
        $map.remove(item);
        return wasThere;
    }
}

class HashSet<E> extends $MapSet<E> {
    HashSet() { super(new HashMap<>()); }
    HashSet(int capacity) { this(); }

    HashSet(Collection<E> items) {
        this();
        addAll(items);
    }
}

class LinkedHashSet<E> extends HashSet<E> {
    LinkedHashSet() { $map = new LinkedHashMap<>(); }

    LinkedHashSet(Collection<E> items) {
        this();
        addAll(items);
    }
}

class TreeSet<E> extends $MapSet<E> {
    TreeSet() { super(new TreeMap<>()); }

    TreeSet(Collection<E> items) {
        this();
        addAll(items);
    }
}
