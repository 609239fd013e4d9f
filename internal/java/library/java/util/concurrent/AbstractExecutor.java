package java.util.concurrent;

/** What the executors share: their life, and the futures. */
abstract class AbstractExecutor implements ExecutorService {
    static final int RUNNING = 0, SHUT_DOWN = 1, STOPPED = 2, TERMINATED = 3;

    final ThreadFactory factory;
    final Items<Thread> threads = new Items<>();
    final Items<Runnable> queue = new Items<>();
    int state;
    /** Counts the threads, with those that are being made. */
    int size;
    /** Counts the calls of shutdownNow that are in progress, for which termination waits. */
    private int stopping;

    AbstractExecutor(ThreadFactory factory) { this.factory = Objects.requireNonNull(factory); }

    static RejectedExecutionException rejection() { return new RejectedExecutionException(Model.unknown()); }

    /** Gives up a thread's place. */
    final void release(Thread thread) {
        threads.remove(thread);
        size--;
        terminateIfIdle();
    }

    private boolean isIdle() { return state != RUNNING && size == 0 && queue.size() == 0; }

    private void terminateIfIdle() {
        if (isIdle() && stopping == 0) state = TERMINATED;
    }

    /** Starts a thread that has its place, and gives that up if the start fails. */
    final void start(Thread thread) {
        try {
            thread.start();
        } catch (Throwable failure) {
            Model.step();
            release(thread);
            throw failure;
        }
    }

    public Future<?> submit(Runnable task) { return submit(task, null); }
    public <T> Future<T> submit(Runnable task, T result) { return submit(Executors.callable(task, result)); }

    public <T> Future<T> submit(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        execute(future);
        return future;
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : tasks) futures.add(submit(task));
            for (Future<T> future : futures) ((FutureTask<T>) future).await(Waits.FOREVER);
            return futures;
        } catch (Throwable failure) {
            for (Future<T> future : futures) future.cancel(true);
            throw failure;
        }
    }

    public void shutdown() {
        Model.step();
        state = Math.max(state, SHUT_DOWN);
        if (!isIdle()) return;
        Model.step();
        terminateIfIdle();
    }

    public List<Runnable> shutdownNow() {
        Model.step();
        state = Math.max(state, STOPPED);
        stopping++;
        List<Runnable> dropped = new ArrayList<>();
        while (queue.size() > 0) dropped.add(queue.take(0));
        for (Object thread : threads.toArray()) ((Thread) thread).interrupt();
        Model.step();
        stopping--;
        terminateIfIdle();
        return dropped;
    }

    public boolean isShutdown() {
        Model.step();
        return state != RUNNING;
    }

    public boolean isTerminated() {
        Model.step();
        return state == TERMINATED;
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException { return awaitEnd(Waits.time(timeout, unit)); }

    private boolean awaitEnd(int time) throws InterruptedException {
        Model.step();
        if (state == TERMINATED) return true;
        if (time == Waits.NO_TIME && this instanceof FixedPool) return false;
        Waits.enter();
        return Waits.await(() -> state == TERMINATED, time);
    }

    public void close() {
        shutdown();
        boolean interrupted = false;
        while (true) {
            try {
                awaitEnd(Waits.FOREVER);
                break;
            } catch (InterruptedException e) {
                if (!interrupted) shutdownNow();
                interrupted = true;
            }
        }
        if (interrupted) VM.interruptSelf();
    }
}
