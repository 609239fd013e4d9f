package java.util;

/**
 * What the collections share that are not thread-safe. Each change of size makes a new array with no room to spare,
 * so equal contents are one state, and an iterator notices a change without a counter that would grow for ever.
 */
abstract class Sequence<E> implements Collection<E> {
    Object[] items = {};

    void splice(int index, int removed, Object... added) {
        Object[] old = items, all = new Object[old.length - removed + added.length];
        Model.grow(all.length);
        for (int i = 0; i < all.length; i++) {
            all[i] = i < index ? old[i] : i < index + added.length ? added[i - index] : old[i + removed - added.length];
        }
        items = all;
    }

    void insert(int index, E item) { splice(index, 0, new Object[] {item}); }

    E take(int index) {
        E item = (E) items[index];
        splice(index, 1);
        return item;
    }

    int find(Object item, int from, int direction) {
        for (int i = from; 0 <= i && i < size(); i += direction) if (Objects.equals(item, items[i])) return i;
        return -1;
    }

    private int end(int index) {
        if (isEmpty()) throw new NoSuchElementException();
        return index;
    }

    public int size() { return items.length; }
    public boolean add(E item) { addLast(item); return true; }
    public boolean contains(Object item) { return find(item, 0, 1) >= 0; }
    public void clear() { splice(0, size()); }
    public Object[] toArray() {
        Object[] copy = new Object[size()];
        for (int i = 0; i < copy.length; i++) copy[i] = items[i];
        return copy;
    }

    public String toString() { return Arrays.toString(items); }

    public void addFirst(E item) { insert(0, item); }
    public void addLast(E item) { insert(size(), item); }
    public E getFirst() { return (E) items[end(0)]; }
    public E getLast() { return (E) items[end(size() - 1)]; }
    public E removeFirst() { return take(end(0)); }
    public E removeLast() { return take(end(size() - 1)); }

    public boolean remove(Object item) {
        int index = find(item, 0, 1);
        if (index >= 0) take(index);
        return index >= 0;
    }

    /** Is what an iterator does once somebody else has changed the size. */
    void changed() { throw new ConcurrentModificationException(); }

    boolean goesOn(int next, Object[] seen) { return next < size(); }

    public Iterator<E> iterator() {
        return new Iterator<E>() {
            private Object[] seen = items;
            private int next;
            private boolean removable;

            public boolean hasNext() { return goesOn(next, seen); }

            public E next() {
                if (items != seen) changed();
                if (next == seen.length) throw new NoSuchElementException();
                removable = true;
                return (E) seen[next++];
            }

            public void remove() {
                if (!removable) throw new IllegalStateException();
                if (items != seen) changed();
                take(--next);
                seen = items;
                removable = false;
            }
        };
    }
}

/** What the lists share. */
abstract class IndexedSequence<E> extends Sequence<E> implements List<E> {
    int checked(int index, int limit) {
        if (index < 0 || index >= limit) throw new IndexOutOfBoundsException(Model.unknown());
        return index;
    }

    public E get(int index) { return (E) items[checked(index, size())]; }
    public void add(int index, E item) { insert(checked(index, size() + 1), item); }
    public E remove(int index) { return take(checked(index, size())); }
    public int indexOf(Object item) { return find(item, 0, 1); }
    public int lastIndexOf(Object item) { return find(item, size() - 1, -1); }
    public int hashCode() { return Objects.hash(items); }

    public E set(int index, E item) {
        E old = get(index);
        items[index] = item;
        return old;
    }

    public boolean equals(Object other) {
        if (!(other instanceof List<?> list) || list.size() != size()) return false;
        for (int i = 0; i < size(); i++) if (!Objects.equals(get(i), list.get(i))) return false;
        return true;
    }
}
