// An interrupt comes before start(). Whether the thread remembers it depends
// on the VM: before Java 14, only a thread that was alive had a flag.
import java.util.concurrent.CountDownLatch;

public class Early {
    public static void main(String[] args) {
        Thread worker = new Thread(() -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                System.out.println("stopped");
            }
        });
        worker.interrupt();
        worker.start();
    }
}
