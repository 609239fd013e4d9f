package java.util;

public final class ArrayList<E> extends IndexedSequence<E> {
    public ArrayList() {}
    public ArrayList(Collection<? extends E> items) { addAll(items); }

    public ArrayList(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
    }

    /** Its iterator goes on, and so throws, even if the list has become shorter than the place that it has come to. */
    boolean goesOn(int next, Object[] seen) { return next != size(); }

    public void forEach(Consumer<E> action) {
        Object[] seen = items;
        for (int i = 0; i < seen.length && items == seen; i++) action.accept((E) seen[i]);
        if (items != seen) changed();
    }
}
