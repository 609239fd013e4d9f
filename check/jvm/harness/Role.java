import java.util.concurrent.atomic.AtomicBoolean;

/** A thread or actor of one trial, and the Runnable of its thread. */
final class Role implements Runnable {
    static final int PLATFORM = 1, VIRTUAL = 2, ATTACHED = 4, ACTOR = 8, DAEMON = 16, HOOK = 32, SERVICE = 64,
        DEFERRED = 128, VIA_JVMTI = 256, ATTACH_FAULT = 512, SPURIOUS_FAULT = 1024, DESTROYS_VM = 2048;
    /** The scenario asks the thread's state, and would see a timed wait that stands in for a spurious wake-up. */
    static final int WATCHED = 4096;
    /** An actor that others join. Its thread really ends. */
    static final int JOINED = 8192;
    static final boolean JAMVM = System.getProperty("java.vm.name").startsWith("JamVM");

    final Scenario trial;
    final int index, traits;
    final String name;
    final Runnable block, handler;
    /** Runs an actor's block, or makes an attached thread's pthread and waits for it. */
    final Worker worker;
    final AtomicBoolean faulted = new AtomicBoolean(), woke = new AtomicBoolean();
    volatile Thread thread;
    /** Whether others can have the thread. It is null until that is known. */
    volatile Boolean findable;
    volatile boolean done;
    /** The VM's calls of run(). */
    volatile int runs;
    volatile boolean entered;
    /** How many steps it has begun, and how many it had at its last query. */
    int steps, stepsAtQuery = -1;
    /** Where it is if it is blocked: in the last call that it began, or in "attach" or "detach" around its block. */
    String place = "attach";

    Role(Scenario trial, String name, int traits, Runnable block, Runnable handler) {
        this.trial = trial;
        this.index = trial.roles.size();
        this.name = name;
        this.traits = traits;
        this.block = block;
        this.handler = handler;
        worker = is(ACTOR | ATTACHED) ? Worker.of(this) : null;
        // On JamVM an attached thread never joins its group.
        if (JAMVM && is(ATTACHED) && !is(VIA_JVMTI)) findable = false;
        if (is(ACTOR)) {
            thread = playedByMain() ? Thread.currentThread() : worker;
        } else if (!is(ATTACHED | DEFERRED)) {
            construct();
            if (is(DAEMON)) thread.setDaemon(true);
        }
    }

    boolean is(int anyOf) { return (traits & anyOf) != 0; }

    /** Whether it is the JVM's own main thread, whose end differs from that of any other. */
    boolean playedByMain() { return is(DESTROYS_VM) && is(JOINED) && !is(DAEMON); }

    void construct() {
        Thread t = is(VIRTUAL) ? virtual(this) : new Thread(trial.group, this, name);
        setHandler(t);
        publish(t);
    }

    static Thread virtual(Runnable task) {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (Thread) Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class).invoke(builder, task);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException("this JVM has no virtual threads", e);
        }
    }

    private void setHandler(Thread t) {
        if (handler == null) return;
        t.setUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override public void uncaughtException(Thread t, Throwable e) { trial.handle("thread", handler); }
        });
    }

    void publish(Thread t) {
        thread = t;
        if (findable == null) findable = true;
    }

    /** Waits until the thread can be had, or never will be. */
    boolean find() {
        for (int i = 0; findable == null && thread != Thread.currentThread(); i++) {
            if (is(ATTACHED)) trial.lookFor(this);
            Scenario.spin(i);
        }
        return findable != Boolean.FALSE || thread == Thread.currentThread();
    }

    /** The thread's monitor. If the thread cannot be had, synchronized only runs its block. */
    Object monitor() { return find() ? thread : new Object(); }

    /** The thread for a last query. One that was never constructed answers as a new one. */
    Thread last() {
        if (thread == null) construct();
        return thread;
    }

    /** Attaches, runs the block and detaches, on a new pthread. Returns whether the attach succeeded. */
    boolean attach() {
        boolean attached = worker.attach(this);
        if (findable == null) findable = false;
        return attached;
    }

    @Override public void run() {
        Thread current = Thread.currentThread();
        if (is(ATTACHED)) {
            publish(current);
            setHandler(current);
        } else if (current != thread || entered) { // a direct call of run()
            block.run();
            return;
        } else {
            runs++;
        }
        entered = true;
        trial.body(this);
    }

    boolean alive() { return thread != null && thread.isAlive(); }

    String state() {
        try {
            return thread == null ? "NEW" : thread.getState().name();
        } catch (NullPointerException halfBuilt) {
            return "NullPointerException";
        }
    }

    /** Whether it has begun and not ended. The Thread of a failed attach stays alive for ever, and so may a dead one on JamVM. */
    boolean live() {
        if (worker != null) return !done;
        return alive() && !(JAMVM && entered && Worker.pthreads != null && !Worker.pthreads.lists(thread));
    }

    boolean moves() {
        String state = state();
        return live() && state != "BLOCKED" && state != "WAITING";
    }
}
