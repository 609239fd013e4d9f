package java.util.concurrent.atomic;

public class AtomicReference<V> {
    private V value;

    public AtomicReference() {}
    public AtomicReference(V value) { this.value = value; }

    public final V get() {
        Model.step();
        return value;
    }

    public final V getAndSet(V next) {
        V old = get();
        value = next;
        return old;
    }

    public final V compareAndExchange(V expected, V next) {
        V old = get();
        if (old == expected) value = next;
        return old;
    }

    public final void set(V next) { getAndSet(next); }
    public final boolean compareAndSet(V expected, V next) { return compareAndExchange(expected, next) == expected; }
    public String toString() { return "" + get(); }

    /** The function runs outside any step, and again if another thread has come between. */
    private V update(UnaryOperator<V> function, boolean givesOld) {
        while (true) {
            V old = get(), next = function.apply(old);
            if (compareAndSet(old, next)) return givesOld ? old : next;
        }
    }

    public final V getAndUpdate(UnaryOperator<V> function) { return update(function, true); }
    public final V updateAndGet(UnaryOperator<V> function) { return update(function, false); }
    public final V getAndAccumulate(V x, BinaryOperator<V> function) { return update(old -> function.apply(old, x), true); }
    public final V accumulateAndGet(V x, BinaryOperator<V> function) { return update(old -> function.apply(old, x), false); }
}
