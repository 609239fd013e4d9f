package java.util.concurrent;

public final class Executors {
    private static int pools;

    public static ExecutorService newFixedThreadPool(int size) { return newFixedThreadPool(size, defaultThreadFactory()); }
    public static ExecutorService newFixedThreadPool(int size, ThreadFactory factory) { return new FixedPool(size, factory); }
    public static ExecutorService newSingleThreadExecutor() { return newFixedThreadPool(1); }
    public static ExecutorService newSingleThreadExecutor(ThreadFactory factory) { return newFixedThreadPool(1, factory); }
    public static ExecutorService newThreadPerTaskExecutor(ThreadFactory factory) { return new ThreadPerTask(factory); }
    public static ExecutorService newVirtualThreadPerTaskExecutor() { return newThreadPerTaskExecutor(Thread.ofVirtual().factory()); }
    public static Callable<Object> callable(Runnable task) { return callable(task, null); }

    public static <T> Callable<T> callable(Runnable task, T result) {
        Objects.requireNonNull(task);
        return () -> { task.run(); return result; };
    }

    public static ThreadFactory defaultThreadFactory() {
        if (Model.calls("Thread.getName")) Model.step();
        String prefix = "pool-" + ++pools + "-thread-";
        return new ThreadFactory() {
            private int made;

            public Thread newThread(Runnable task) {
                if (Model.calls("Thread.getName")) Model.step();
                Thread thread = new Thread(task, prefix + ++made);
                thread.configure(false);
                return thread;
            }
        };
    }
}
