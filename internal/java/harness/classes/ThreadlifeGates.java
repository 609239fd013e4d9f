import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** What a program's classes call at their gates. A gate follows the plan if there is one, and else shakes the thread. */
public final class ThreadlifeGates {
    /** The most that a shaken sleep lasts, in milliseconds. */
    private static final int NAP = 3;

    static volatile Director director;

    public static void at(String key) { entered(null, key); }

    /** Is the gate at the beginning of a synchronized method, which has its monitor already. */
    public static void entered(Object monitor, String key) {
        if (director != null) {
            Role.current().arrive(key, monitor);
            return;
        }
        int draw = ThreadLocalRandom.current().nextInt(16);
        long until = System.nanoTime() + (draw == 0 ? 300_000 : draw < 3 ? 30_000 : 0);
        if (draw < 6) do Thread.yield(); while (System.nanoTime() < until);
    }

    public static void asserted() { Launcher.tell("failed assertion " + new Throwable().getStackTrace()[1].getLineNumber()); }

    /** Changes the time of a call so that it expires, or does not, as the plan has it. */
    public static long time(long time) {
        if (time <= 0) return time;
        if (director == null) return Math.min(time, 1 + ThreadLocalRandom.current().nextInt(NAP));
        Director.Pace pace = Role.current().pace();
        return pace == Director.Pace.EXPIRES ? 1 : pace == Director.Pace.LASTS ? Long.MAX_VALUE >> 21 : time;
    }

    public static TimeUnit unit(TimeUnit unit) {
        Director.Pace pace = Role.current().pace();
        return unit == null || pace == Director.Pace.SAME ? unit : pace == Director.Pace.EXPIRES ? TimeUnit.NANOSECONDS : TimeUnit.DAYS;
    }

    public static void sleep(TimeUnit unit, long time) throws InterruptedException {
        if (time > 0) Thread.sleep(time(Math.max(1, unit.toMillis(time))));
    }

    // These take the place of the calls that wait and wake, when there is a plan.

    public static void wait_(Object monitor) throws InterruptedException { wait_(monitor, 0); }

    public static void wait_(Object monitor, long millis) throws InterruptedException {
        if (millis < 0) monitor.wait(millis);
        WaitSet.of(monitor).await(true);
    }

    public static void notify_(Object monitor) { WaitSet.of(monitor).wake(false); }
    public static void notifyAll_(Object monitor) { WaitSet.of(monitor).wake(true); }

    public static void await_(Condition condition) throws InterruptedException { WaitSet.of(condition).await(true); }
    public static boolean await_(Condition condition, long time, TimeUnit unit) throws InterruptedException { return WaitSet.of(condition).await(time > 0); }
    public static long awaitNanos_(Condition condition, long nanos) throws InterruptedException { return WaitSet.of(condition).await(nanos > 0) ? nanos : 0; }
    public static void signal_(Condition condition) { WaitSet.of(condition).wake(false); }
    public static void signalAll_(Condition condition) { WaitSet.of(condition).wake(true); }
}
