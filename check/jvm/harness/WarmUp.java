import java.util.concurrent.locks.LockSupport;

/**
 * Makes each kind of call once before any trial does. A thread that waits for a class to be initialized
 * may show it, and a stop() that strikes in an initializer breaks that class for good.
 */
final class WarmUp {
    private static boolean platform, virtual;
    /** The last thread whose interrupt has been delivered in full. */
    private static volatile Thread interrupted;

    static void before(Scenario trial) throws Exception {
        if (!platform) {
            for (String name : new String[] {"Traced$Call", "Plan", "java.lang.ThreadDeath", "java.lang.IllegalStateException"}) Class.forName(name);
            Native.nap();
            Native.body();
            Thread t = new Thread(new Calls());
            t.setDaemon(true); // or its slow end would upset the count of the others
            Runtime.getRuntime().addShutdownHook(t);
            Runtime.getRuntime().removeShutdownHook(t);
            exercise(t);
            Thread.getAllStackTraces();
            Scenario.thrown(new IllegalThreadStateException());
            platform = true;
        }
        for (Role r : trial.roles) {
            if (!r.is(Role.VIRTUAL) || virtual) continue;
            exercise(Role.virtual(new Calls()));
            virtual = true;
        }
        // From 21 on, System.exit looks for a logger. That is slow, so it is left out where main most likely ends the VM.
        if (trial.exits && trial.destroyer() == null && Runner.unstarted == null)
            System.class.getMethod("getLogger", String.class).invoke(null, "java.lang.Runtime");
    }

    private static void exercise(Thread t) throws InterruptedException {
        t.start();
        t.getState().name();
        t.join(1);
        t.interrupt();
        interrupted = t;
        t.join();
    }

    private static final class Calls implements Runnable {
        @Override public void run() {
            Scenario.relax();
            Scenario.same(Scenario.random(2), true);
            Thread.yield();
            LockSupport.parkNanos(1);
            try {
                synchronized (this) { wait(1); }
                Thread.sleep(1);
            } catch (InterruptedException expected) {
                Scenario.thrown(expected);
            }
            // An interrupt leaves a permit, which on 8 and 11 a thread of the first trial could inherit.
            while (interrupted != Thread.currentThread()) Thread.yield();
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
        }
    }
}
