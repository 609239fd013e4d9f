package java.util.concurrent.atomic;

public class AtomicBoolean {
    private boolean value;

    public AtomicBoolean() {}
    public AtomicBoolean(boolean value) { this.value = value; }

    public final boolean get() {
        Model.step();
        return value;
    }

    public final boolean getAndSet(boolean next) {
        boolean old = get();
        value = next;
        return old;
    }

    public final boolean compareAndExchange(boolean expected, boolean next) {
        boolean old = get();
        if (old == expected) value = next;
        return old;
    }

    public final void set(boolean next) { getAndSet(next); }
    public final boolean compareAndSet(boolean expected, boolean next) { return compareAndExchange(expected, next) == expected; }
    public String toString() { return "" + get(); }
}
