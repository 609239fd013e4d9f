package java.util.concurrent;

public class Semaphore {
    private int permits;
    private final Turnstile turnstile;

    public Semaphore(int permits) { this(permits, false); }

    /** A waiter that wants several permits holds up those behind it, even in a semaphore that is not fair. */
    public Semaphore(int permits, boolean fair) {
        this.permits = permits;
        turnstile = new Turnstile(fair, Model.calls("Semaphore.several") || Model.calls("Semaphore.waiting"));
    }

    public void acquire() throws InterruptedException { take(1, Waits.FOREVER); }
    public void acquire(int n) throws InterruptedException { take(several(n), Waits.FOREVER); }
    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException { return take(1, Waits.time(timeout, unit)); }
    public boolean tryAcquire(int n, long timeout, TimeUnit unit) throws InterruptedException { return take(several(n), Waits.time(timeout, unit)); }
    public void acquireUninterruptibly() { takeUninterruptibly(1); }
    public void acquireUninterruptibly(int n) { takeUninterruptibly(several(n)); }
    public boolean tryAcquire() { return barge(1); }
    public boolean tryAcquire(int n) { return barge(counted(n)); }
    public void release() { give(1); }
    public void release(int n) { give(counted(n)); }
    public boolean isFair() { return turnstile.fair; }
    public final int getQueueLength() { return waiting(); }
    public final boolean hasQueuedThreads() { return waiting() > 0; }

    private static int several(int n) { return counted(n); }

    private static int counted(int n) {
        if (n < 0) throw new IllegalArgumentException();
        return n;
    }

    private int waiting() {
        Model.step();
        return turnstile.length();
    }

    private boolean take(int n, int time) throws InterruptedException {
        Model.step();
        if (!turnstile.passInterruptibly(() -> permits >= n, time)) return false;
        permits -= n;
        return true;
    }

    private void takeUninterruptibly(int n) {
        Model.step();
        turnstile.pass(() -> permits >= n, Waits.FOREVER, false);
        permits -= n;
    }

    private boolean barge(int n) {
        Model.step();
        if (permits < n) return false;
        permits -= n;
        return true;
    }

    private void give(int n) {
        Model.step();
        if (permits + n < permits) throw new Error("Maximum permit count exceeded");
        permits += n;
    }

    public int availablePermits() {
        Model.step();
        return permits;
    }

    public int drainPermits() {
        Model.step();
        int drained = permits;
        permits = 0;
        return drained;
    }
}
