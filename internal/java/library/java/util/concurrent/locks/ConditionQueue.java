package java.util.concurrent.locks;

/** The Condition of a ReentrantLock. A signal goes to the thread that has waited longest. */
final class ConditionQueue implements Condition {
    private final ReentrantLock lock;
    private final Items<Thread> waiters = new Items<>();

    ConditionQueue(ReentrantLock lock) { this.lock = lock; }

    public void await() throws InterruptedException { awaitInterruptibly(Waits.FOREVER); }
    public boolean await(long timeout, TimeUnit unit) throws InterruptedException { return awaitInterruptibly(Waits.time(timeout, unit)); }
    public long awaitNanos(long nanos) throws InterruptedException { return await(nanos, TimeUnit.NANOSECONDS) ? nanos : Math.min(nanos, 0); }

    public void awaitUninterruptibly() {
        Model.step();
        awaitSignal(Waits.FOREVER, false);
    }

    private boolean awaitInterruptibly(int time) throws InterruptedException {
        Model.step();
        Waits.checkInterrupt();
        if (awaitSignal(time, true)) return true;
        Waits.checkInterrupt();
        return false;
    }

    /** A signal that has come is never lost to an interrupt or a timeout. */
    private boolean awaitSignal(int time, boolean interruptible) {
        lock.checkOwner();
        Thread me = Model.current();
        waiters.add(me);
        int times = lock.releaseAll();
        Model.step();
        boolean woken = Waits.block(() -> waiters.indexOf(me) < 0, time, interruptible, true) || waiters.indexOf(me) < 0;
        if (waiters.indexOf(me) >= 0) {
            waiters.remove(me);
            lock.turnstile.enqueue(me);
            Model.step();
        }
        lock.acquire(times, Waits.FOREVER, false);
        return woken;
    }

    public void signal() { wake(1); }
    public void signalAll() { wake(Integer.MAX_VALUE); }

    private void wake(int most) {
        lock.checkOwner();
        Model.step();
        for (int i = 0; i < most && waiters.size() > 0; i++) lock.turnstile.enqueue(waiters.take(0));
    }
}
