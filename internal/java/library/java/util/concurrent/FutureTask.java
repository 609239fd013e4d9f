package java.util.concurrent;

public final class FutureTask<V> implements RunnableFuture<V> {
    private static final int PENDING = 0, RETURNED = 1, THREW = 2, CANCELLED = 3, INTERRUPTING = 4;

    private int state;
    private Callable<V> task;
    private Thread runner;
    private Object outcome;

    public FutureTask(Callable<V> task) { this.task = Objects.requireNonNull(task); }
    public FutureTask(Runnable task, V result) { this(Executors.callable(task, result)); }

    public void run() {
        Model.step();
        if (state != PENDING || runner != null) return;
        runner = Model.current();
        try {
            finish(RETURNED, task.call());
        } catch (Throwable failure) {
            finish(THREW, failure);
        }
    }

    /** It waits for an interrupt that cancel has still to send, so that this cannot reach whatever the thread does next. */
    private void finish(int how, Object outcome) {
        Model.step();
        if (state == INTERRUPTING) Model.stall(false, false);
        if (state == PENDING) {
            state = how;
            this.outcome = outcome;
        }
        task = null;
        runner = null;
    }

    public boolean cancel(boolean mayInterrupt) {
        Model.step();
        if (state != PENDING) return false;
        if (mayInterrupt && runner != null) {
            state = INTERRUPTING;
            runner.interrupt();
            Model.step();
        }
        state = CANCELLED;
        return true;
    }

    public boolean isCancelled() {
        Model.step();
        return state >= CANCELLED;
    }

    public boolean isDone() {
        Model.step();
        return state != PENDING;
    }

    public V get() throws InterruptedException, ExecutionException {
        await(Waits.FOREVER);
        return result();
    }

    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!await(Waits.time(timeout, unit))) throw new TimeoutException();
        return result();
    }

    /** A task that is done gives its result even to a thread that has been interrupted. */
    boolean await(int time) throws InterruptedException {
        Model.step();
        if (state != PENDING) return true;
        Waits.enter();
        return Waits.await(() -> state != PENDING, time);
    }

    private V result() throws ExecutionException {
        if (state >= CANCELLED) throw new CancellationException();
        if (state == THREW) throw new ExecutionException((Throwable) outcome);
        return (V) outcome;
    }
}
