// An if around wait() is wrong even with one waiter.
// want hotspot25: assertion, needs spurious
// want hotspot25 no-spurious: pass
public class SpuriousIf {
    static boolean ready;

    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        new Thread(() -> {
            synchronized (lock) {
                ready = true;
                lock.notify();
            }
        }).start();
        synchronized (lock) {
            if (!ready) lock.wait();
            assert ready;
        }
    }
}
