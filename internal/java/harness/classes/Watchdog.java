import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Sees whether a program ends. It ends the JVM if not. */
final class Watchdog {
    /** How long all threads must be blocked for that to be a hang, and how long a trial and the end of a replay may last, in milliseconds. */
    private static final long STILL = 1_000, TRIAL = 5_000, REPLAY = 2_000;

    private final ThreadGroup group;
    private final Director director;

    Watchdog(ThreadGroup group, Director director) {
        this.group = group;
        this.director = director;
    }

    private List<Thread> threads() {
        Thread[] found = new Thread[256];
        List<Thread> threads = new ArrayList<>(Arrays.asList(found).subList(0, group.enumerate(found)));
        if (director != null) for (Role role : director.roles) if (role.thread != null && !threads.contains(role.thread)) threads.add(role.thread);
        threads.removeIf(thread -> thread.getName().equals("DestroyJavaVM") || !thread.isAlive());
        return threads;
    }

    /** If it is to return, it does so once the group has no thread left. */
    void watch(boolean returns) {
        long began = System.nanoTime(), stirred = began;
        for (int empty = 0; !returns || empty < 2; LockSupport.parkNanos(returns ? 100_000 : 5_000_000)) {
            // One look can miss a thread that another starts just before it ends.
            List<Thread> threads = threads();
            empty = threads.isEmpty() ? empty + 1 : 0;
            long now = System.nanoTime();
            for (Thread thread : threads) {
                Thread.State state = thread.getState();
                if (state != Thread.State.BLOCKED && state != Thread.State.WAITING) stirred = now;
            }
            if (now - stirred > STILL * 1_000_000) Launcher.finish("hung " + describe(threads));
            if (now - began > (director == null ? TRIAL : REPLAY) * 1_000_000) Launcher.finish("unfinished " + describe(threads));
        }
    }

    private static String describe(List<Thread> threads) {
        List<String> states = new ArrayList<>();
        for (Thread thread : threads) {
            String name = thread.getName().isEmpty() ? "an unnamed thread" : thread.getName().replaceAll("\\p{Cntrl}", " ");
            states.add(name + " is " + thread.getState());
        }
        return String.join(", ", states);
    }
}
