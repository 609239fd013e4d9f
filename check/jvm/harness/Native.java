import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The Java side of native.c. */
final class Native implements Worker.Pthreads {
    static void load(String library) {
        System.load(new java.io.File(library).getAbsolutePath());
        Worker.pthreads = new Native();
    }

    @Override public boolean attach(Role r) {
        if (r.is(Role.VIA_JVMTI)) r.worker.before = allThreads();
        boolean attached = attach(r.trial.group, r.name, r.is(Role.DAEMON), r);
        r.worker.before = null;
        return attached;
    }

    @Override public Thread[] newcomers(Worker w) {
        Thread[] before = w.before;
        if (before == null) return new Thread[0];
        List<Thread> threads = new ArrayList<>(Arrays.asList(allThreads()));
        threads.removeAll(Arrays.asList(before));
        return threads.toArray(new Thread[0]);
    }

    @Override public boolean lists(Thread t) { return Arrays.asList(allThreads()).contains(t); }

    @Override public native void relax();

    /** Makes a pthread that attaches, runs the body and detaches, and waits for it to end. */
    private static native boolean attach(ThreadGroup group, String name, boolean daemon, Runnable body);

    /** The body of the calling pthread, from before it attaches; null on any other thread. */
    static native Runnable body();

    /** JVMTI's GetAllThreads, which does not hide a thread that is attaching. JamVM lacks it, and its own list hides none. */
    private static native Thread[] allThreads();

    /** Has the launcher call DestroyJavaVM as a daemon. */
    static native void destroyAsDaemon();

    /** Sleeps for a moment, and leaves the caller's state, permit and interrupt flag alone. */
    static native void nap();

    /** HotSpot's own count of non-daemon threads, or Integer.MIN_VALUE if the JVM does not show it. */
    static native int nonDaemonCount();
}
