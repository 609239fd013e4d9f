// Up to JDK 13 an interrupt is lost if the thread has not been started.
// want hotspot8: progress
// want hotspot17: pass
public class InterruptBeforeStart {
    public static void main(String[] args) {
        Thread worker = new Thread(() -> {
            try {
                new java.util.concurrent.CountDownLatch(1).await();
            } catch (InterruptedException e) {
                System.out.println("stopped");
            }
        });
        worker.interrupt();
        worker.start();
    }
}
