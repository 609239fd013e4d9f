package java.util;

/** A list of List.of, or a view of an array. */
final class FixedList<E> extends IndexedSequence<E> {
    private final boolean settable;

    FixedList(Object[] items, boolean settable) {
        this.items = items;
        this.settable = settable;
    }

    void splice(int index, int removed, Object... added) {
        if (!settable || removed + added.length > 0) throw new UnsupportedOperationException();
    }

    int find(Object item, int from, int direction) { return super.find(settable ? item : Objects.requireNonNull(item), from, direction); }

    public E set(int index, E item) {
        splice(index, 0);
        return super.set(index, item);
    }

    public boolean remove(Object item) {
        splice(0, 0);
        return super.remove(item);
    }

    public boolean removeIf(Predicate<E> test) {
        splice(0, 0);
        return super.removeIf(test);
    }
}
