package java.lang;

/** What the two kinds of Thread.Builder share. */
abstract class ThreadBuilder<B extends Thread.Builder> implements Thread.Builder {
    private String name;
    private long counter = -1;
    private Thread.UncaughtExceptionHandler handler;

    /** Makes a builder with the settings that only its own kind has. */
    abstract ThreadBuilder<B> blank();
    abstract Thread make(Runnable task, String name);

    public B name(String name) {
        this.name = Objects.requireNonNull(name);
        counter = -1;
        return (B) this;
    }

    public B name(String prefix, long first) {
        if (first < 0) throw new IllegalArgumentException(Model.unknown());
        name(prefix);
        counter = first;
        return (B) this;
    }

    public B uncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
        this.handler = Objects.requireNonNull(handler);
        return (B) this;
    }

    public Thread unstarted(Runnable task) {
        Objects.requireNonNull(task);
        if (counter >= 0 && Model.calls("Thread.getName")) Model.step();
        Thread thread = make(task, counter < 0 ? name : name + counter++);
        thread.handler = handler;
        return thread;
    }

    public Thread start(Runnable task) {
        Thread thread = unstarted(task);
        thread.start();
        return thread;
    }

    public ThreadFactory factory() {
        ThreadBuilder<B> copy = blank();
        copy.name = name;
        copy.counter = counter;
        copy.handler = handler;
        return copy::unstarted;
    }
}
