package java.util.concurrent;

/** A list inside a thread-safe class. Its array has no room to spare, so equal contents are one state. */
final class Items<E> {
    private Object[] items;

    int size() { return items == null ? 0 : items.length; }
    E first() { return size() == 0 ? null : get(0); }
    E get(int index) { return (E) items[index]; }
    Object[] toArray() { return copy(size(), -1); }
    void clear() { items = null; }

    /** Is another object after each change. */
    Object version() { return items; }

    int indexOf(E item) {
        for (int i = 0; i < size(); i++) if (items[i] == item) return i;
        return -1;
    }

    void add(E item) {
        Model.grow(size() + 1);
        items = copy(size() + 1, -1);
        items[size() - 1] = item;
    }

    void remove(E item) {
        if (indexOf(item) >= 0) take(indexOf(item));
    }

    E take(int index) {
        E item = get(index);
        items = size() == 1 ? null : copy(size() - 1, index);
        return item;
    }

    private Object[] copy(int length, int skipped) {
        Object[] copy = new Object[length];
        for (int from = 0, to = 0; from < size(); from++) if (from != skipped) copy[to++] = items[from];
        return copy;
    }
}
