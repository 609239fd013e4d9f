package java.lang;

/**
 * The procedures of the VM's protocol. Each takes its subject, unless that is the caller, and then its argument.
 * The result is a literal, such as "ok", "true" or "InterruptedException".
 */
final class VM {
    static native String new_(Thread thread);
    static native String start(Thread thread);
    static native String join(Thread thread, int millis);
    static native String interrupt(Thread thread);
    static native String isInterrupted(Thread thread);
    static native String interrupted();
    static native String sleep(int millis);
    static native String yield_();
    static native String park(int nanos);
    static native String unpark(Thread thread);
    static native String isAlive(Thread thread);
    static native String getState(Thread thread);
    static native String isDaemon(Thread thread);
    static native String setDaemon(Thread thread, boolean on);
    static native String getPriority(Thread thread);
    static native String setPriority(Thread thread, int priority);
    static native String wait_(Object monitor, int millis);
    static native String notify_(Object monitor);
    static native String notifyAll_(Object monitor);
    static native String holdsLock(Object monitor);
    static native String addShutdownHook(Thread hook);
    static native String removeShutdownHook(Thread hook);
    static native String systemExit(int status);
    static native String runtimeHalt(int status);
    static native String destroyJavaVM();

    /** There is no clock, so only the sign of a time counts. */
    static int time(long millis, int nanos) { return millis < 0 || nanos < 0 || nanos > 999_999 ? -1 : millis > 0 || nanos > 0 ? 1 : 0; }

    /** Throws a result that is an exception, and else says whether it is true. */
    static boolean check(String result) {
        if (result == "IllegalThreadStateException") throw new IllegalThreadStateException(Model.unknown());
        if (result == "IllegalMonitorStateException") throw new IllegalMonitorStateException(Model.unknown());
        if (result == "IllegalArgumentException") throw new IllegalArgumentException(Model.unknown());
        if (result == "IllegalStateException") throw new IllegalStateException("Shutdown in progress");
        if (result == "NullPointerException") throw new NullPointerException();
        if (result == "OutOfMemoryError") throw new OutOfMemoryError("unable to create " + Model.unknown());
        return result == "true";
    }

    static void checkWait(String result, String message) throws InterruptedException {
        if (result == "InterruptedException") throw new InterruptedException(message);
        check(result);
    }

    /** Clears the caller's interrupt flag within the step in progress. */
    static boolean takeInterrupt() {
        Model.quietly();
        return interrupted() == "true";
    }

    static boolean hasInterrupt() {
        Model.quietly();
        return isInterrupted(Model.current()) == "true";
    }

    static void interruptSelf() {
        Model.quietly();
        interrupt(Model.current());
    }
}
