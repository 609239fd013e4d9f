// A volatile flag, a queue and a class's initialization each order what came before them.
// want hotspot25: pass
import java.util.concurrent.*;

public class SafePublication {
    static class Holder { static int[] cells = {1}; }
    static volatile boolean ready;
    static int first, second;

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        new Thread(() -> {
            first = Holder.cells[0];
            ready = true;
            second = 2;
            queue.add("go");
        }).start();
        assert Holder.cells[0] == 1;
        while (!ready) Thread.onSpinWait();
        assert first == 1;
        queue.take();
        assert second == 2;
    }
}
