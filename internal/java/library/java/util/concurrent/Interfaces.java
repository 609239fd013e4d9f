package java.util.concurrent;

public interface Callable<V> { V call() throws Exception; }

public interface ThreadFactory { Thread newThread(Runnable task); }

public interface Executor { void execute(Runnable task); }

public interface BlockingQueue<E> extends Queue<E> {
    void put(E item) throws InterruptedException;
    boolean offer(E item, long timeout, TimeUnit unit) throws InterruptedException;
    E take() throws InterruptedException;
    E poll(long timeout, TimeUnit unit) throws InterruptedException;
    int remainingCapacity();
    int drainTo(Collection<? super E> sink);
    int drainTo(Collection<? super E> sink, int most);
}

public interface Future<V> {
    V get() throws InterruptedException, ExecutionException;
    V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException;
    boolean cancel(boolean mayInterrupt);
    boolean isCancelled();
    boolean isDone();
}

public interface RunnableFuture<V> extends Runnable, Future<V> {}

public interface ExecutorService extends Executor, AutoCloseable {
    <T> Future<T> submit(Callable<T> task);
    <T> Future<T> submit(Runnable task, T result);
    Future<?> submit(Runnable task);
    <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException;
    void shutdown();
    List<Runnable> shutdownNow();
    boolean isShutdown();
    boolean isTerminated();
    boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException;
    void close();
}
