package java.lang;

public class Thread implements Runnable {
    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable failure);
    }

    public interface Builder {
        Builder name(String name);
        Builder name(String prefix, long first);
        Builder uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        Thread unstarted(Runnable task);
        Thread start(Runnable task);
        ThreadFactory factory();

        final class OfPlatform extends ThreadBuilder<OfPlatform> {
            private Boolean daemon;
            private Integer priority;

            public OfPlatform daemon() { return daemon(true); }
            public OfPlatform daemon(boolean on) { daemon = on; return this; }

            public OfPlatform priority(int priority) {
                if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) throw new IllegalArgumentException();
                this.priority = priority;
                return this;
            }

            OfPlatform blank() {
                OfPlatform copy = new OfPlatform();
                copy.daemon = daemon;
                copy.priority = priority;
                return copy;
            }

            Thread make(Runnable task, String name) {
                Thread thread = new Thread(task, name == null ? nextName() : name);
                if (daemon != null) thread.configure(daemon);
                if (priority != null) thread.setPriority(priority);
                return thread;
            }
        }

        final class OfVirtual extends ThreadBuilder<OfVirtual> {
            OfVirtual blank() { return new OfVirtual(); }
            Thread make(Runnable task, String name) { return new VirtualThread(task, name == null ? "" : name); }
        }
    }

    public static final int MIN_PRIORITY = 1, NORM_PRIORITY = 5, MAX_PRIORITY = 10;

    private static int unnamed;
    private static UncaughtExceptionHandler defaultHandler;

    private String name;
    private Runnable task;
    UncaughtExceptionHandler handler;
    /** Is the state that the thread shows while it waits in a class of the library, or null. */
    String shown;

    public Thread() { this(null, nextName()); }
    public Thread(Runnable task) { this(task, nextName()); }
    public Thread(String name) { this(null, name); }

    public Thread(Runnable task, String name) {
        this(name, task);
        Model.create(this);
        Model.quietly();
        VM.new_(this);
    }

    Thread(String name, Runnable task) {
        if (name == null) throw new NullPointerException(Model.unknown());
        this.name = name;
        this.task = task;
    }

    static String nextName() {
        if (Model.calls("Thread.getName")) Model.step();
        return "Thread-" + unnamed++;
    }

    /** Sets the daemon flag of a thread that no other can have yet. */
    final void configure(boolean daemon) {
        Model.quietly();
        VM.setDaemon(this, daemon);
    }

    /** Is what the VM calls. */
    final void main() {
        try {
            run();
        } catch (Throwable failure) {
            failed();
            if (Model.calls("Thread.setUncaughtExceptionHandler") || Model.calls("Thread.setDefaultUncaughtExceptionHandler")) Model.step();
            UncaughtExceptionHandler chosen = handler != null ? handler : defaultHandler;
            if (chosen != null) chosen.uncaughtException(this, failure);
            else if (!failure.asserted) Model.uncaught(failure);
        } finally {
            if (Model.release() < 19) task = null; // so a later run() does nothing
        }
    }

    void failed() {}

    public void run() {
        if (task != null) task.run();
    }

    public void start() { VM.check(VM.start(this)); }
    public final void join() throws InterruptedException { join(0, 0); }
    public final void join(long millis) throws InterruptedException { join(millis, 0); }
    public final void join(long millis, int nanos) throws InterruptedException { VM.checkWait(VM.join(this, VM.time(millis, nanos)), null); }

    public void interrupt() { VM.check(VM.interrupt(this)); }
    public boolean isInterrupted() { return VM.check(VM.isInterrupted(this)); }
    public static boolean interrupted() { return VM.check(VM.interrupted()); }

    public static Thread currentThread() { return Model.current(); }
    public static boolean holdsLock(Object monitor) { return VM.check(VM.holdsLock(Objects.requireNonNull(monitor))); }
    public static void yield() { VM.yield_(); }
    public static void onSpinWait() {}
    public static void sleep(long millis) throws InterruptedException { sleep(millis, 0); }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        VM.checkWait(VM.sleep(VM.time(millis, nanos)), currentThread().isVirtual() ? Model.unknown() : "sleep interrupted");
    }

    public final boolean isAlive() { return VM.check(VM.isAlive(this)); }
    public final boolean isVirtual() { return this instanceof VirtualThread; }
    public final boolean isDaemon() { return VM.check(VM.isDaemon(this)); }
    public final void setDaemon(boolean on) { VM.check(VM.setDaemon(this, on)); }
    public final int getPriority() { return Integer.parseInt(VM.getPriority(this)); }
    public final void setPriority(int priority) { VM.check(VM.setPriority(this, Math.max(0, Math.min(priority, MAX_PRIORITY + 1)))); }

    public State getState() {
        String state = VM.getState(this);
        return State.valueOf(state == "RUNNABLE" && shown != null ? shown : state);
    }

    public final String getName() {
        if (Model.calls("Thread.setName")) Model.step();
        return name;
    }

    public final void setName(String name) {
        if (name == null) throw new NullPointerException(Model.unknown());
        Model.step();
        this.name = name;
    }

    public String toString() { return Model.unknown() + name + Model.unknown(); }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        Model.step();
        this.handler = handler;
    }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        Model.step();
        defaultHandler = handler;
    }

    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        Model.step();
        return defaultHandler;
    }

    public static Builder.OfPlatform ofPlatform() { return new Builder.OfPlatform(); }
    public static Builder.OfVirtual ofVirtual() { return new Builder.OfVirtual(); }
    public static Thread startVirtualThread(Runnable task) { return ofVirtual().start(task); }
}

final class VirtualThread extends Thread {
    VirtualThread(Runnable task, String name) {
        super(name, task);
        Model.createVirtual(this);
    }
}
