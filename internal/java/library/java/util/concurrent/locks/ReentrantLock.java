package java.util.concurrent.locks;

public class ReentrantLock implements Lock {
    final Turnstile turnstile;
    private Thread owner;
    private int holds;

    public ReentrantLock() { this(false); }
    public ReentrantLock(boolean fair) { turnstile = new Turnstile(fair, Model.calls("ReentrantLock.queue")); }

    public void lockInterruptibly() throws InterruptedException { acquireInterruptibly(Waits.FOREVER); }
    public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException { return acquireInterruptibly(Waits.time(timeout, unit)); }
    public Condition newCondition() { return new ConditionQueue(this); }
    public boolean isHeldByCurrentThread() { return isMine(); }
    public int getHoldCount() { return isMine() ? holds : 0; }
    public final boolean isFair() { return turnstile.fair; }
    public final int getQueueLength() { return queue().length(); }
    public final boolean hasQueuedThreads() { return queue().length() > 0; }
    public final boolean hasQueuedThread(Thread thread) { return queue().has(Objects.requireNonNull(thread)); }

    private boolean isMine() { return owner == Model.current(); }

    private Turnstile queue() {
        Model.step();
        return turnstile;
    }

    /** Waits inside a step, and takes the lock so many times. */
    final boolean acquire(int times, int time, boolean interruptible) {
        if (!isMine() && !turnstile.pass(() -> owner == null, time, interruptible)) return false;
        owner = Model.current();
        holds += times;
        return true;
    }

    private boolean acquireInterruptibly(int time) throws InterruptedException {
        Model.step();
        Waits.enter();
        if (acquire(1, time, true)) return true;
        Waits.checkInterrupt();
        return false;
    }

    public void lock() {
        if (!isMine()) Model.step();
        acquire(1, Waits.FOREVER, false);
    }

    /** It goes before those who wait, even for a fair lock. */
    public boolean tryLock() {
        Model.step();
        if (owner == null) owner = Model.current();
        return isMine() && acquire(1, Waits.NO_TIME, false);
    }

    public void unlock() {
        checkOwner();
        if (holds > 1) {
            holds--;
            return;
        }
        Model.step();
        releaseAll();
    }

    final void checkOwner() {
        if (!isMine()) throw new IllegalMonitorStateException();
    }

    final int releaseAll() {
        int times = holds;
        owner = null;
        holds = 0;
        return times;
    }

    public boolean isLocked() {
        Model.step();
        return owner != null;
    }
}
