// Each thread gives way to the other, and a fair schedule can keep them at it.
// want hotspot25: progress
import java.util.concurrent.locks.*;

public class PoliteForEver {
    static void both(Lock first, Lock second) {
        for (boolean done = false; !done;) {
            first.lock();
            if (done = second.tryLock()) second.unlock();
            first.unlock();
        }
    }

    public static void main(String[] args) {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        new Thread(() -> both(a, b)).start();
        both(b, a);
    }
}
