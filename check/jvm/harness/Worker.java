import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A thread that plays one actor in trial after trial, or launches one attached thread. */
@SuppressWarnings("removal")
final class Worker extends Thread {
    /** What only native code can do. An exported scenario has it only if a thread attaches. */
    interface Pthreads {
        boolean attach(Role r);

        /** The threads that JVMTI lists now, and did not list before the role began to attach. */
        Thread[] newcomers(Worker w);

        boolean lists(Thread t);

        void relax();
    }

    static Pthreads pthreads;
    private static final Map<Integer, Worker> workers = new HashMap<>();

    volatile Thread[] before;
    private volatile Role job;

    private Worker(String name) { super(name); }

    static Worker of(Role r) {
        boolean daemon = r.is(Role.DAEMON | Role.ATTACHED);
        int key = 2 * r.index + (daemon ? 1 : 0);
        Worker w = r.is(Role.JOINED) ? null : workers.get(key);
        if (w == null) {
            w = new Worker(r.is(Role.ACTOR) ? r.name : "launcher of " + r.name);
            w.setDaemon(daemon);
            if (!r.is(Role.JOINED)) workers.put(key, w);
            if (!r.playedByMain()) w.start();
        }
        return w;
    }

    /** Leaves a hung trial's workers where they are. */
    static void abandonAll() { workers.clear(); }

    void give(Role r) {
        job = r;
        LockSupport.unpark(this);
    }

    boolean attach(Role r) { return pthreads.attach(r); }

    Thread[] newcomers() { return pthreads.newcomers(this); }

    @Override public void run() {
        for (boolean more = true; more;) {
            // The interrupt flag is the trial's until it ends, and keeps park from waiting.
            for (int i = 0; job == null; i++) {
                LockSupport.park();
                if (i > 0) Thread.yield();
            }
            Role r = job;
            job = null;
            more = !r.trial.exits && !r.is(Role.JOINED);
            play(r, r.trial);
        }
    }

    void play(Role r, Scenario trial) {
        for (int i = 0; !trial.begun; i++) Scenario.spin(i);
        // Begin with no permit and no interrupt, and together with the others.
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        Thread.interrupted();
        trial.arriving.decrementAndGet();
        for (int i = 0; trial.arriving.get() > 0; i++) Scenario.spin(i);
        if (r.is(Role.ATTACHED)) {
            trial.attach(r);
        } else {
            for (Role s : trial.roles)
                for (int i = 0; s.is(Role.SERVICE) && !s.entered && !s.done; i++) Scenario.spin(i);
            try {
                r.block.run();
            } catch (RuntimeException | ThreadDeath ended) {
                // An actor has no handler.
            }
            if (!r.is(Role.DESTROYS_VM) || !trial.destroys) trial.leave(r);
        }
        r.done = true;
        if (trial.working.decrementAndGet() == 0) LockSupport.unpark(trial.main);
    }
}
