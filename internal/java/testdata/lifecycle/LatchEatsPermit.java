// A latch waits by parking, and so can use up a permit that was meant for a later park.
// want hotspot25: progress, inside the JDK
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class LatchEatsPermit {
    public static void main(String[] args) throws InterruptedException {
        CountDownLatch latch = new CountDownLatch(1);
        LockSupport.unpark(Thread.currentThread());
        new Thread(() -> latch.countDown()).start();
        latch.await();
        LockSupport.park();
    }
}
