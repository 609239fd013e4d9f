package java.util;

public final class LinkedList<E> extends IndexedSequence<E> implements Deque<E> {
    public LinkedList() {}
    public LinkedList(Collection<? extends E> items) { addAll(items); }
}
