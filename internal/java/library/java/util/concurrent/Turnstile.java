package java.util.concurrent;

/**
 * The queue of a lock or a semaphore. Only its first thread may go on. Where the order cannot matter no queue is kept,
 * and any waiter may be next.
 */
final class Turnstile {
    final boolean fair;
    private final boolean queues;
    private final Items<Thread> waiters = new Items<>();

    Turnstile(boolean fair, boolean queues) {
        this.fair = fair;
        this.queues = fair || queues;
    }

    int length() { return waiters.size(); }
    boolean has(Thread thread) { return waiters.indexOf(thread) >= 0; }

    void enqueue(Thread thread) {
        if (queues) waiters.add(thread);
    }

    /** Waits for the caller's turn, as {@link Waits#block} does. */
    boolean pass(BooleanSupplier free, int time, boolean interruptible) {
        if (!queues) return Waits.block(free, time, interruptible, false);
        Thread me = Model.current();
        if (!has(me)) {
            if ((!fair || length() == 0) && free.getAsBoolean()) return true;
            if (time == Waits.NO_TIME) return false;
            enqueue(me);
            Model.step();
        }
        boolean passed = Waits.block(() -> waiters.first() == me && free.getAsBoolean(), time, interruptible, false);
        waiters.remove(me);
        return passed;
    }

    boolean passInterruptibly(BooleanSupplier free, int time) throws InterruptedException {
        Waits.enter();
        if (pass(free, time, true)) return true;
        Waits.checkInterrupt();
        return false;
    }
}
