package java.util.concurrent;

/** The executor of newFixedThreadPool. Each of the first tasks gets a new thread, and the others wait in a queue. */
final class FixedPool extends AbstractExecutor {
    private final int limit;

    FixedPool(int limit, ThreadFactory factory) {
        super(factory);
        if (limit <= 0) throw new IllegalArgumentException();
        this.limit = limit;
    }

    public void execute(Runnable task) {
        Objects.requireNonNull(task);
        Model.step();
        if (state == RUNNING && size < limit && addWorker(task)) return;
        if (state != RUNNING) throw rejection();
        queue.add(task);
    }

    /** Takes a place in the step in progress, and only then makes the thread. By then the pool may have been shut down. */
    private boolean addWorker(Runnable first) {
        size++;
        Thread thread = null;
        try {
            thread = factory.newThread(new Worker(first));
        } finally {
            Model.step();
            if (state > (first == null ? SHUT_DOWN : RUNNING)) thread = null;
            if (thread == null) release(null);
        }
        if (thread == null) return false;
        threads.add(thread);
        start(thread);
        return true;
    }

    /** Waits for a task. A worker that gets none has left the pool. */
    public Runnable getTask() {
        Model.step();
        Waits.awaitUninterruptibly(() -> queue.size() > 0 || state != RUNNING);
        if (queue.size() > 0) return queue.take(0);
        release(Model.current());
        return null;
    }

    private final class Worker implements Runnable {
        private Runnable first;

        Worker(Runnable first) { this.first = first; }

        public void run() {
            Runnable task = first == null ? getTask() : first;
            try {
                for (first = null; task != null; task = getTask()) {
                    resetInterrupt();
                    task.run();
                }
            } catch (Throwable failure) {
                Model.step();
                release(Model.current());
                if (state == RUNNING && size < limit || state == SHUT_DOWN && queue.size() > 0 && size < limit) addWorker(null);
                throw failure;
            }
        }

        /** A task begins with the interrupt flag clear, unless the pool is stopping. */
        private void resetInterrupt() {
            if (!Waits.mayBeInterrupted()) return;
            Model.step();
            if (state >= STOPPED) VM.interruptSelf();
            else VM.takeInterrupt();
        }
    }
}
