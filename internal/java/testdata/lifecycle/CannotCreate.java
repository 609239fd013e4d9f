// A start that fails leaves nobody to count down.
// want hotspot25: pass
// want hotspot25 fault: progress, needs fault
// want hotspot8 fault: progress, needs fault
import java.util.concurrent.CountDownLatch;

public class CannotCreate {
    public static void main(String[] args) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        try {
            new Thread(done::countDown).start();
        } catch (OutOfMemoryError e) {
            System.out.println("no thread");
        }
        done.await();
    }
}
