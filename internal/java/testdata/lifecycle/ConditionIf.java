// Another consumer can take the item between the signal and the return from await.
// want hotspot25 no-spurious: assertion
import java.util.concurrent.locks.*;

public class ConditionIf {
    static final Lock lock = new ReentrantLock();
    static final Condition filled = lock.newCondition();
    static int items;

    static void take() {
        lock.lock();
        try {
            if (items == 0) filled.await();
            assert --items >= 0;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        } finally {
            lock.unlock();
        }
    }

    public static void main(String[] args) {
        new Thread(ConditionIf::take).start();
        new Thread(ConditionIf::take).start();
        for (int i = 0; i < 2; i++) {
            lock.lock();
            items++;
            filled.signal();
            lock.unlock();
        }
    }
}
