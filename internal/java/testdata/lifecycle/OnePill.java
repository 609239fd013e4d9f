// Two consumers get one poison pill. The one that is left waiting has begun its take() before the other gets the pill.
// want hotspot25: progress
import java.util.concurrent.*;

public class OnePill {
    static final BlockingQueue<String> queue = new LinkedBlockingQueue<>();

    static void consume() {
        try {
            while (!queue.take().equals("stop")) {}
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(OnePill::consume), second = new Thread(OnePill::consume);
        first.start();
        second.start();
        queue.put("job");
        queue.put("stop");
        first.join();
        second.join();
    }
}
