// The JDK's own pool strands a task: one is queued while the only worker is being made, and a shutdown then cancels that worker.
// want hotspot25: progress
import java.util.concurrent.*;

public class StrandedTask {
    public static void main(String[] args) throws Exception {
        CountDownLatch making = new CountDownLatch(1), shutDown = new CountDownLatch(1);
        ExecutorService pool = Executors.newFixedThreadPool(1, task -> {
            making.countDown();
            try {
                shutDown.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            return new Thread(task);
        });
        new Thread(() -> {
            try {
                pool.execute(() -> {});
            } catch (RejectedExecutionException e) {
                System.out.println("rejected");
            }
        }).start();
        making.await();
        Future<?> accepted = pool.submit(() -> {});
        pool.shutdown();
        shutDown.countDown();
        accepted.get();
    }
}
