package java.util.concurrent.locks;

public final class LockSupport {
    public static void park() { parkFor(0); }
    public static void park(Object blocker) { parkFor(0); }
    public static void parkNanos(long nanos) { if (nanos > 0) parkFor(1); }
    public static void parkNanos(Object blocker, long nanos) { parkNanos(nanos); }
    public static void unpark(Thread thread) { if (thread != null) VM.unpark(thread); }

    private static void parkFor(int nanos) { VM.park(nanos); }
}
