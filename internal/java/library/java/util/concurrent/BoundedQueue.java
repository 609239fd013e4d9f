package java.util.concurrent;

/** What the blocking queues share. */
abstract class BoundedQueue<E> implements BlockingQueue<E> {
    private final Items<E> items = new Items<>();
    private final int capacity;

    BoundedQueue(int capacity) {
        if (capacity <= 0) throw new IllegalArgumentException();
        this.capacity = capacity;
    }

    public void put(E item) throws InterruptedException { insert(item, Waits.FOREVER); }
    public boolean offer(E item, long timeout, TimeUnit unit) throws InterruptedException { return insert(item, Waits.time(timeout, unit)); }
    public E take() throws InterruptedException { return extract(Waits.FOREVER); }
    public E poll(long timeout, TimeUnit unit) throws InterruptedException { return extract(Waits.time(timeout, unit)); }
    public E remove() { return present(poll()); }
    public E element() { return present(peek()); }
    public int remainingCapacity() { return capacity - size(); }
    public boolean contains(Object item) { return find(item) >= 0; }
    public int drainTo(Collection<? super E> sink) { return drainTo(sink, Integer.MAX_VALUE); }
    public String toString() { return Arrays.toString(toArray()); }

    private boolean insert(E item, int time) throws InterruptedException {
        Objects.requireNonNull(item);
        Model.step();
        Waits.enter();
        if (!Waits.await(() -> items.size() < capacity, time)) return false;
        items.add(item);
        return true;
    }

    private E extract(int time) throws InterruptedException {
        Model.step();
        Waits.enter();
        return Waits.await(() -> items.size() > 0, time) ? items.take(0) : null;
    }

    private E present(E item) {
        if (item == null) throw new NoSuchElementException();
        return item;
    }

    private int find(Object item) {
        Model.step();
        for (int i = 0; item != null && i < items.size(); i++) if (item.equals(items.get(i))) return i;
        return -1;
    }

    public boolean add(E item) {
        if (!offer(item)) throw new IllegalStateException("Queue full");
        return true;
    }

    public boolean offer(E item) {
        Objects.requireNonNull(item);
        Model.step();
        if (items.size() == capacity) return false;
        items.add(item);
        return true;
    }

    public E poll() {
        Model.step();
        return items.size() == 0 ? null : items.take(0);
    }

    public E peek() {
        Model.step();
        return items.first();
    }

    public int size() {
        Model.step();
        return items.size();
    }

    public boolean remove(Object item) {
        int index = find(item);
        if (index >= 0) items.take(index);
        return index >= 0;
    }

    public void clear() {
        Model.step();
        items.clear();
    }

    public Object[] toArray() {
        Model.step();
        return items.toArray();
    }

    public int drainTo(Collection<? super E> sink, int most) {
        if (Objects.requireNonNull(sink) == this) throw new IllegalArgumentException();
        Model.step();
        Items<E> drained = new Items<>();
        while (drained.size() < most && items.size() > 0) drained.add(items.take(0));
        for (int i = 0; i < drained.size(); i++) sink.add(drained.get(i));
        return drained.size();
    }

    /** The JDK promises little of an iterator once its queue has changed, so that is refused. */
    public Iterator<E> iterator() {
        Model.step();
        return new Iterator<E>() {
            private Object seen = items.version();
            private int next;
            private boolean removable;

            public boolean hasNext() {
                Model.step();
                if (items.version() != seen) Model.refuse("a blocking queue that changes under its iterator is outside the subset; use toArray or drainTo");
                return next < items.size();
            }

            public E next() {
                if (!hasNext()) throw new NoSuchElementException();
                removable = true;
                return items.get(next++);
            }

            public void remove() {
                if (!removable) throw new IllegalStateException();
                hasNext();
                items.take(--next);
                seen = items.version();
                removable = false;
            }
        };
    }
}
