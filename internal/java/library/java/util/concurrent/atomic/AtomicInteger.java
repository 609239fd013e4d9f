package java.util.concurrent.atomic;

public class AtomicInteger extends Number {
    private int value;

    public AtomicInteger() {}
    public AtomicInteger(int value) { this.value = value; }

    public final int get() {
        Model.step();
        return value;
    }

    public final int getAndSet(int next) {
        int old = get();
        value = next;
        return old;
    }

    public final int compareAndExchange(int expected, int next) {
        int old = get();
        if (old == expected) value = next;
        return old;
    }

    public final void set(int next) { getAndSet(next); }
    public final boolean compareAndSet(int expected, int next) { return compareAndExchange(expected, next) == expected; }
    public String toString() { return "" + get(); }

    public final int getAndAdd(int delta) {
        int old = get();
        value = old + delta;
        return old;
    }

    public final int addAndGet(int delta) { return getAndAdd(delta) + delta; }
    public final int getAndIncrement() { return getAndAdd(1); }
    public final int getAndDecrement() { return getAndAdd(-1); }
    public final int incrementAndGet() { return addAndGet(1); }
    public final int decrementAndGet() { return addAndGet(-1); }
    public int intValue() { return get(); }
    public long longValue() { return get(); }

    /** The function runs outside any step, and again if another thread has come between. */
    private int update(IntUnaryOperator function, boolean givesOld) {
        while (true) {
            int old = get(), next = function.applyAsInt(old);
            if (compareAndSet(old, next)) return givesOld ? old : next;
        }
    }

    public final int getAndUpdate(IntUnaryOperator function) { return update(function, true); }
    public final int updateAndGet(IntUnaryOperator function) { return update(function, false); }
    public final int getAndAccumulate(int x, IntBinaryOperator function) { return update(old -> function.applyAsInt(old, x), true); }
    public final int accumulateAndGet(int x, IntBinaryOperator function) { return update(old -> function.applyAsInt(old, x), false); }
}
