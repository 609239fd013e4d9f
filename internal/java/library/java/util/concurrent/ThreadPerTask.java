package java.util.concurrent;

/** The executor of newVirtualThreadPerTaskExecutor. */
final class ThreadPerTask extends AbstractExecutor {
    ThreadPerTask(ThreadFactory factory) { super(factory); }

    public void execute(Runnable task) {
        Objects.requireNonNull(task);
        Thread thread = factory.newThread(() -> {
            try {
                task.run();
            } finally {
                Model.step();
                release(Model.current());
            }
        });
        Model.step();
        if (state != RUNNING || thread == null) throw rejection();
        size++;
        threads.add(thread);
        start(thread);
    }
}
