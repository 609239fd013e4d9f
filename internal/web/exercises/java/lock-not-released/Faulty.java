import java.util.concurrent.locks.*;

class Ledger {
    private final Lock lock = new ReentrantLock();

    // Makes one change at a time. A change may throw.
    void apply(Runnable change) {
        lock.lock();
        change.run();
        lock.unlock();
    }
}
