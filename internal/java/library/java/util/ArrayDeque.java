package java.util;

public final class ArrayDeque<E> extends Sequence<E> implements Deque<E> {
    public ArrayDeque() {}
    public ArrayDeque(int capacity) {}
    public ArrayDeque(Collection<? extends E> items) { addAll(items); }

    void insert(int index, E item) { super.insert(index, Objects.requireNonNull(item)); }

    void changed() { Model.refuse("what an ArrayDeque's iterator does after a change differs between JDKs, and is outside the subset; use a LinkedList"); }

    boolean goesOn(int next, Object[] seen) {
        if (items != seen) changed();
        return next < size();
    }
}
