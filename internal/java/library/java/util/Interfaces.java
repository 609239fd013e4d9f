package java.util;

public interface Iterator<E> {
    boolean hasNext();
    E next();
    default void remove() { throw new UnsupportedOperationException("remove"); }
}

public interface Collection<E> extends Iterable<E> {
    int size();
    boolean add(E item);
    boolean remove(Object item);
    boolean contains(Object item);
    void clear();
    Object[] toArray();
    default boolean isEmpty() { return size() == 0; }

    default boolean addAll(Collection<? extends E> items) {
        Object[] all = items.toArray();
        for (Object item : all) add((E) item);
        return all.length > 0;
    }

    default boolean containsAll(Collection<?> items) {
        for (Object item : items.toArray()) if (!contains(item)) return false;
        return true;
    }

    default boolean removeAll(Collection<?> items) { return removeIf(items::contains); }

    default boolean removeIf(Predicate<E> test) {
        int before = size();
        for (Iterator<E> each = iterator(); each.hasNext();) if (test.test(each.next())) each.remove();
        return size() < before;
    }
}

public interface List<E> extends Collection<E> {
    E get(int index);
    E set(int index, E item);
    void add(int index, E item);
    E remove(int index);
    int indexOf(Object item);
    int lastIndexOf(Object item);
    void addFirst(E item);
    void addLast(E item);
    E getFirst();
    E getLast();
    E removeFirst();
    E removeLast();

    static <E> List<E> copyOf(Collection<? extends E> items) { return (List<E>) of(items.toArray()); }

    static <E> List<E> of(E... items) {
        for (E item : items) Objects.requireNonNull(item);
        return new FixedList<>(items.clone(), false);
    }
}

public interface Queue<E> extends Collection<E> {
    boolean offer(E item);
    E poll();
    E peek();
    E remove();
    E element();
}

public interface Deque<E> extends Queue<E> {
    void addFirst(E item);
    void addLast(E item);
    E removeFirst();
    E removeLast();
    E getFirst();
    E getLast();

    default boolean offerFirst(E item) { addFirst(item); return true; }
    default boolean offerLast(E item) { addLast(item); return true; }
    default E pollFirst() { return isEmpty() ? null : removeFirst(); }
    default E pollLast() { return isEmpty() ? null : removeLast(); }
    default E peekFirst() { return isEmpty() ? null : getFirst(); }
    default E peekLast() { return isEmpty() ? null : getLast(); }

    default boolean offer(E item) { return offerLast(item); }
    default E poll() { return pollFirst(); }
    default E peek() { return peekFirst(); }
    default E remove() { return removeFirst(); }
    default E element() { return getFirst(); }
    default void push(E item) { addFirst(item); }
    default E pop() { return removeFirst(); }
}
