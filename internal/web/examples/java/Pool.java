// A task hands a part of its work to its own pool, and waits for the answer.
// Check it. Then give the pool a second thread, and check again.
import java.util.concurrent.*;

public class Pool {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<Integer> whole = pool.submit(() -> {
            Future<Integer> half = pool.submit(() -> 21);
            return 2 * half.get();
        });
        int answer = whole.get();
        assert answer == 42;
        pool.shutdown();
    }
}
