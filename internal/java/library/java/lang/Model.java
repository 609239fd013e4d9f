package java.lang;

/**
 * The primitives of the library, and what the compiler and the machine call.
 *
 * <p>The code of a thread-safe class is atomic from one step() to the next. Its fields and arrays never race.
 */
final class Model {
    /** Lets other threads move, and begins the next atomic step. */
    static native void step();

    static final int TIMEOUT = 1, SPURIOUS = 2;

    /** Undoes the step in progress, which is tried again later. It returns only for one of the reasons that are allowed. */
    static native int stall(boolean timeout, boolean spurious);

    /** The search tries both results. */
    static native boolean choose();

    /** Says whether the program can reach a method of the library, such as "Thread.interrupt". It takes a literal. */
    static native boolean calls(String method);

    /** Makes the next call of {@link VM} a part of the step in progress. */
    static native void quietly();

    /** Ends the search with a refusal, for what lies outside the subset but shows only in a run. */
    static native void refuse(String reason);

    /** Holds a collection's size to its bound. */
    static native void grow(int size);

    /** Is the JDK's release, or 0 on a VM that is not HotSpot. */
    static native int release();

    static native Thread current();
    static native void create(Thread thread);
    static native void createVirtual(Thread thread);
    static native void print(String text, boolean standardOutput);

    /** These three report an end of the run: the first two break an invariant, and the last sets the exit code. */
    static native void asserted(Throwable failure);
    static native void uncaught(Throwable failure);
    static native void mainFailed();

    /** Is the one box that has the value of this one. */
    static native <T> T cached(T box);
    static native Class<?> classOf(Object object);
    static native String nameOf(Class<?> type, boolean simple);

    /** These work on an array of any type. */
    static native int length(Object array);
    static native Object blank(Object like, int length);
    static native void move(Object from, int fromIndex, Object to, int toIndex);

    /** Is a text that only a real JVM knows. A program may pass it on and join it to others, but not look at it. */
    static native String unknown();
    static native String join(String first, String second);
    static native String ofChar(char c);
    static native String ofNumber(long n);
    static native String slice(String text, int from, int to);
    static native int textLength(String text);
    static native char charAt(String text, int index);
    static native boolean sameText(String first, String second);

    /** Stands for the user's main. */
    static native void main();

    /** Is the life of the thread that starts main, and then destroys the VM. */
    static void launch() {
        new Thread(() -> main(), "main") {
            void failed() { mainFailed(); }
        }.start();
        VM.destroyJavaVM();
    }

    /** Waits for any other thread that is initializing the class. It gives 0 if the caller is to, and 2 if that has failed. */
    static native int claim(Class<?> type);
    static native void settle(Class<?> type, boolean succeeded);

    static boolean beginInitializing(Class<?> type) {
        int state = claim(type);
        if (state == 2) throw new NoClassDefFoundError("Could not initialize class " + type.getName());
        return state == 0;
    }

    static void endInitializing(Class<?> type, boolean succeeded) {
        step();
        settle(type, succeeded);
    }

    static Throwable failInitializing(Class<?> type, Throwable cause) {
        endInitializing(type, false);
        return cause instanceof Error ? cause : new ExceptionInInitializerError(cause);
    }

    static void failAssertion(String message) {
        AssertionError failure = new AssertionError();
        failure.message = message;
        failure.asserted = true;
        asserted(failure);
        throw failure;
    }

    static Object copy(Object array) {
        Object copy = blank(array, length(array));
        for (int i = 0; i < length(array); i++) move(array, i, copy, i);
        return copy;
    }

    static void dereference(Object object) {
        if (object == null) nullPointer();
    }

    static RuntimeException unmatched() {
        refuse("the switch does not cover all possible input values");
        return null;
    }

    static void nullPointer() { throw new NullPointerException(release() < 15 ? null : unknown()); }
    static void divisionByZero() { throw new ArithmeticException("/ by zero"); }
    static void badCast() { throw new ClassCastException(unknown()); }
    static void badStore() { throw new ArrayStoreException(unknown()); }
    static void badSize(int size) { throw new NegativeArraySizeException(release() < 11 ? unknown() : "" + size); }

    static void outOfBounds(int index, int length) {
        throw new ArrayIndexOutOfBoundsException(release() < 11 ? "" + index : "Index " + index + " out of bounds for length " + length);
    }
}
