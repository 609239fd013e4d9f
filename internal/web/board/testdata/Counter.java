import java.util.concurrent.*;

public class Counter {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<String> done = new LinkedBlockingQueue<>();
        Thread other = new Thread(() -> {
            count++;
            done.add("other");
        });
        other.start();
        for (int i = 0; i < 2; i++) {
            int seen = count;
            count = seen + 1;
        }
        System.out.println("joining");
        other.join();
        assert count == 3;
    }
}
