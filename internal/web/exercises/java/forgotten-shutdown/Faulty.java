import java.util.concurrent.*;

class Batch {
    // Runs two tasks on a pool, and returns when both are done.
    static void runAll(Runnable first, Runnable second) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<?> one = pool.submit(first);
        Future<?> two = pool.submit(second);
        one.get();
        two.get();
    }
}
