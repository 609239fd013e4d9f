package java.util.concurrent;

/** How every class of java.util.concurrent blocks. Each method is called inside a step, and returns inside one. */
final class Waits {
    /** There is no clock, so a wait has one of these three times. */
    static final int NO_TIME = 0, SOME_TIME = 1, FOREVER = 2;

    static int time(long timeout, TimeUnit unit) { return unit.toNanos(timeout) > 0 ? SOME_TIME : NO_TIME; }

    static boolean mayBeInterrupted() { return Model.calls("Thread.interrupt"); }

    static void checkInterrupt() throws InterruptedException {
        if (mayBeInterrupted() && VM.takeInterrupt()) throw new InterruptedException();
    }

    /** Throws if the caller has been interrupted. An interrupt can still come between this and the next thing that it does. */
    static void enter() throws InterruptedException {
        checkInterrupt();
        if (mayBeInterrupted()) Model.step();
    }

    /** Waits until something holds, and says whether it does. If an interrupt has come too, either may win. */
    static boolean await(BooleanSupplier ready, int time) throws InterruptedException {
        if (block(ready, time, true, false)) return true;
        checkInterrupt();
        return false;
    }

    static void awaitUninterruptibly(BooleanSupplier ready) { block(ready, FOREVER, false, false); }

    /** Gives false after a timeout, or after an interrupt, which it leaves pending. A spurious wake-up gives true. */
    static boolean block(BooleanSupplier ready, int time, boolean interruptible, boolean spurious) {
        if (time != NO_TIME && (Model.calls("Thread.getState") || Model.calls("LockSupport.parkFor")) && !ready.getAsBoolean()) park(time);
        boolean holds = ready.getAsBoolean();
        if (interruptible && mayBeInterrupted() && VM.hasInterrupt() && (!holds || Model.choose())) return false;
        return holds || time != NO_TIME && Model.stall(time == SOME_TIME, spurious) == Model.SPURIOUS;
    }

    /** The JDK's classes wait by parking. That shows in getState, and uses up the permit of LockSupport. */
    private static void park(int time) {
        Model.current().shown = time == FOREVER ? "WAITING" : "TIMED_WAITING";
        usePermit();
        Model.step();
        usePermit();
        Model.current().shown = null;
    }

    private static void usePermit() {
        if (!Model.calls("LockSupport.parkFor")) return;
        Model.quietly();
        VM.unpark(Model.current());
        Model.quietly();
        VM.park(0);
    }
}
