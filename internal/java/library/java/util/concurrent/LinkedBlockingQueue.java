package java.util.concurrent;

public final class LinkedBlockingQueue<E> extends BoundedQueue<E> {
    public LinkedBlockingQueue() { super(Integer.MAX_VALUE); }
    public LinkedBlockingQueue(int capacity) { super(capacity); }

    public LinkedBlockingQueue(Collection<? extends E> items) {
        this();
        addAll(items);
    }
}
