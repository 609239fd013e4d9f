package java.util.concurrent;

public final class ArrayBlockingQueue<E> extends BoundedQueue<E> {
    public ArrayBlockingQueue(int capacity) { super(capacity); }

    public ArrayBlockingQueue(int capacity, boolean fair) {
        super(capacity);
        if (fair) Model.refuse("a fair ArrayBlockingQueue is outside the subset; leave out true, which only allows more orders");
    }
}
