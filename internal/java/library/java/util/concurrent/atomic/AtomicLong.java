package java.util.concurrent.atomic;

public class AtomicLong extends Number {
    private long value;

    public AtomicLong() {}
    public AtomicLong(long value) { this.value = value; }

    public final long get() {
        Model.step();
        return value;
    }

    public final long getAndSet(long next) {
        long old = get();
        value = next;
        return old;
    }

    public final long compareAndExchange(long expected, long next) {
        long old = get();
        if (old == expected) value = next;
        return old;
    }

    public final void set(long next) { getAndSet(next); }
    public final boolean compareAndSet(long expected, long next) { return compareAndExchange(expected, next) == expected; }
    public String toString() { return "" + get(); }

    public final long getAndAdd(long delta) {
        long old = get();
        value = old + delta;
        return old;
    }

    public final long addAndGet(long delta) { return getAndAdd(delta) + delta; }
    public final long getAndIncrement() { return getAndAdd(1); }
    public final long getAndDecrement() { return getAndAdd(-1); }
    public final long incrementAndGet() { return addAndGet(1); }
    public final long decrementAndGet() { return addAndGet(-1); }
    public int intValue() { return (int) get(); }
    public long longValue() { return get(); }

    /** The function runs outside any step, and again if another thread has come between. */
    private long update(LongUnaryOperator function, boolean givesOld) {
        while (true) {
            long old = get(), next = function.applyAsLong(old);
            if (compareAndSet(old, next)) return givesOld ? old : next;
        }
    }

    public final long getAndUpdate(LongUnaryOperator function) { return update(function, true); }
    public final long updateAndGet(LongUnaryOperator function) { return update(function, false); }
    public final long getAndAccumulate(long x, LongBinaryOperator function) { return update(old -> function.applyAsLong(old, x), true); }
    public final long accumulateAndGet(long x, LongBinaryOperator function) { return update(old -> function.applyAsLong(old, x), false); }
}
