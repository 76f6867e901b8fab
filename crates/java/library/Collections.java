// Lists and queues. Threads change only at calls that leave the process, so every collection is as
// safe to share as a concurrent one.

interface Iterator<E> {
    boolean hasNext();
    E next();
    default void remove() { throw new UnsupportedOperationException("remove"); }
}

interface Iterable<E> {
    Iterator<E> iterator();
    default void forEach(Consumer<E> action) { for (E item : this) action.accept(item); }
}

interface Collection<E> extends Iterable<E> {
    int size();
    boolean add(E item);

    default boolean isEmpty() { return size() == 0; }
    default boolean contains(Object wanted) { return stream().anyMatch(item -> Objects.equals(wanted, item)); }
    default boolean containsAll(Collection<E> items) { return items.stream().allMatch(item -> contains(item)); }
    default boolean removeAll(Collection<E> items) { return removeIf(item -> items.contains(item)); }
    default boolean retainAll(Collection<E> items) { return removeIf(item -> !items.contains(item)); }
    default void clear() { removeIf(item -> true); }
    default Stream<E> stream() { return Stream.over(this); }
    default E[] toArray(Object kind) { return toArray(); }

    default E[] toArray() {
        E[] array = new Object[size()];
        int next = 0;
        for (E item : this) array[next++] = item;
        return array;
    }

    default boolean addAll(Collection<E> items) {
        boolean changed = false;
        for (E item : items.toArray()) changed |= add(item);
        return changed;
    }

    default boolean remove(Object unwanted) {
        for (Iterator<E> items = iterator(); items.hasNext(); ) {
            if (Objects.equals(unwanted, items.next())) {
                items.remove();
                return true;
            }
        }
        return false;
    }

    default boolean removeIf(Predicate<E> isUnwanted) {
        int before = size();
        for (Iterator<E> items = iterator(); items.hasNext(); ) {
            if (isUnwanted.test(items.next())) items.remove();
        }
        return size() != before;
    }
}

interface List<E> extends Collection<E> {
    E get(int index);
    E set(int index, E item);
    void add(int index, E item);
    E remove(int index);
    int indexOf(Object item);
    void sort(Comparator<E> order);

    /** A copy that cannot be changed, where the JDK gives a view. */
    default List<E> subList(int from, int to) {
        E[] items = new Object[to - from];
        for (int i = from; i < to; i++) items[i - from] = get(i);
        return new $FixedList<>(items, false);
    }

    static <E> List<E> of(E... items) { return copyOf(Arrays.asList(items)); }

    static <E> List<E> copyOf(Collection<E> items) {
        items.forEach(item -> Objects.requireNonNull(item));
        return new $FixedList<>(items.toArray(), false);
    }
}

interface Queue<E> extends Collection<E> {
    boolean offer(E item);
    E poll();
    E peek();
}

interface Deque<E> extends Queue<E> {
    void push(E item);
    E pop();
    void addFirst(E item);
    void addLast(E item);
    E pollFirst();
    E pollLast();
    E peekLast();
}

class ArrayList<E> implements List<E> {
    E[] $items = new Object[0];
    int $size;
    int $changes;

    ArrayList() {}
    ArrayList(int capacity) {}
    ArrayList(Collection<E> items) { addAll(items); }

    int size() { return $size; }
    E get(int index) { return $items[$checked(index, $size)]; }
    Iterator<E> iterator() { return new $ListIterator<>(this); }
    int hashCode() { return Arrays.hashCode(toArray()); }
    boolean equals(Object other) { return other instanceof List same && Arrays.equals(toArray(), same.toArray()); }
    String toString() { return "[" + String.join(", ", this) + "]"; }

    int $checked(int index, int limit) {
        if (index >= 0 && index < limit) return index;
        throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + $size);
    }

    E set(int index, E item) {
        E old = get(index);
        $items[index] = item;
        return old;
    }

    boolean add(E item) {
        add($size, item);
        return true;
    }

    void add(int index, E item) {
        $checked(index, $size + 1);
        if ($size == $items.length) $items = $Native.resize($items, 2 * $size + 2);
        for (int i = $size++; i > index; i--) $items[i] = $items[i - 1];
        $items[index] = item;
        $changes++;
    }

    E remove(int index) {
        E old = get(index);
        for (int i = index + 1; i < $size; i++) $items[i - 1] = $items[i];
        $items[--$size] = null;
        $changes++;
        return old;
    }

    int indexOf(Object item) {
        for (int i = 0; i < $size; i++) {
            if (Objects.equals(item, $items[i])) return i;
        }
        return -1;
    }

    /** An insertion sort, which is stable. */
    void sort(Comparator<E> order) {
        Comparator<E> used = order == null ? Comparator.naturalOrder() : order;
        for (int end = 1; end < $size; end++) {
            for (int i = end; i > 0 && used.compare(get(i - 1), get(i)) > 0; i--) set(i, set(i - 1, get(i)));
        }
    }
}

class $ListIterator<E> implements Iterator<E> {
    ArrayList<E> list;
    int next;
    int changes;

    $ListIterator(ArrayList<E> list) {
        this.list = list;
        changes = list.$changes;
    }

    boolean hasNext() { return next != list.$size; }

    E next() {
        if (changes != list.$changes) throw new ConcurrentModificationException();
        if (next >= list.$size) throw new NoSuchElementException();
        return list.$items[next++];
    }

    void remove() {
        list.remove(--next);
        changes = list.$changes;
    }
}

class $FixedList<E> extends ArrayList<E> {
    boolean allowsSet;

    $FixedList(E[] items, boolean allowsSet) {
        $items = items;
        $size = items.length;
        this.allowsSet = allowsSet;
    }

    void add(int index, E item) { throw new UnsupportedOperationException(); }
    E remove(int index) { throw new UnsupportedOperationException(); }

    E set(int index, E item) {
        if (!allowsSet) throw new UnsupportedOperationException();
        return super.set(index, item);
    }
}

class LinkedList<E> extends ArrayList<E> implements Deque<E> {
    LinkedList() {}
    LinkedList(Collection<E> items) { super(items); }

    boolean offer(E item) { return add(item); }
    void addFirst(E item) { add(0, item); }
    void addLast(E item) { add(item); }
    void push(E item) { addFirst(item); }
    E peek() { return isEmpty() ? null : get(0); }
    E peekLast() { return isEmpty() ? null : get($size - 1); }
    E poll() { return isEmpty() ? null : remove(0); }
    E pollFirst() { return poll(); }
    E pollLast() { return isEmpty() ? null : remove($size - 1); }

    E pop() {
        if (isEmpty()) throw new NoSuchElementException();
        return poll();
    }
}

class ArrayDeque<E> extends LinkedList<E> {}

/** A loop sees the items that were there when it began. */
class ConcurrentLinkedQueue<E> extends LinkedList<E> {
    Iterator<E> iterator() { return new $Snapshot<>($Native.resize($items, $size), item -> remove(indexOf(item))); }
}

class CopyOnWriteArrayList<E> extends ConcurrentLinkedQueue<E> {}

class $Snapshot<E> extends $ArrayIterator<E> {
    Consumer<E> remover;

    $Snapshot(E[] items, Consumer<E> remover) {
        super(items);
        this.remover = remover;
    }

    void remove() { remover.accept(array[next - 1]); }
}

class Arrays {
    static <E> List<E> asList(E... items) { return new $FixedList<>(items, true); }
    static <E> Stream<E> stream(E[] items) { return Stream.over(items); }
    static <A> A copyOf(A array, int length) { return $Native.resize(array, length); }
    static void fill(Object[] array, Object value) { for (int i = 0; i < array.length; i++) array[i] = value; }
    static void sort(Object[] array) { asList(array).sort(null); }
    static String toString(Object[] array) { return array == null ? "null" : asList(array).toString(); }

    static boolean equals(Object[] one, Object[] other) {
        if (one == null || other == null || one.length != other.length) return one == other;
        for (int i = 0; i < one.length; i++) {
            if (!Objects.equals(one[i], other[i])) return false;
        }
        return true;
    }

    static int hashCode(Object[] values) {
        int hash = 1;
        for (Object value : values) hash = 31 * hash + Objects.hashCode(value);
        return hash;
    }
}

class Collections {
    static <E> List<E> emptyList() { return List.of(); }
    static <E> Set<E> emptySet() { return Set.of(); }
    static <K, V> Map<K, V> emptyMap() { return Map.of(); }
    static <E> List<E> singletonList(E item) { return new $FixedList<>(new Object[] {item}, false); }
    static <E> Set<E> singleton(E item) { return Set.of(item); }
    static <K, V> Map<K, V> singletonMap(K key, V value) { return Map.of(key, value); }
    static <E> List<E> unmodifiableList(List<E> list) { return list.subList(0, list.size()); }
    static <E> List<E> synchronizedList(List<E> list) { return list; }
    static <E> Set<E> synchronizedSet(Set<E> set) { return set; }
    static <K, V> Map<K, V> synchronizedMap(Map<K, V> map) { return map; }
    static <E> Set<E> newSetFromMap(Map<E, Boolean> map) { return new $MapSet<>(map); }
    static <E> void sort(List<E> list) { list.sort(null); }
    static <E> void sort(List<E> list, Comparator<E> order) { list.sort(order); }
    static <E> E max(Collection<E> items) { return items.stream().max().get(); }
    static <E> E min(Collection<E> items) { return items.stream().min().get(); }

    static <E> void reverse(List<E> list) {
        for (int i = 0, j = list.size() - 1; i < j; i++, j--) list.set(i, list.set(j, list.get(i)));
    }
}
