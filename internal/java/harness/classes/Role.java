import java.util.ArrayDeque;
import java.util.Queue;

/** One thread of a plan. A real thread gets its role from the thread that makes it, by the order in which that makes its threads. */
final class Role {
    static final InheritableThreadLocal<Role> CURRENT = new InheritableThreadLocal<Role>() {
        @Override protected Role initialValue() { return new Role(-1); }

        @Override protected Role childValue(Role parent) {
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                // The JDK makes threads of its own for the first virtual one.
                String place = frame.getClassName() + "." + frame.getMethodName();
                if (place.matches("(java|jdk)\\..*(ForkJoin|Scheduled|Innocuous|<clinit>).*")) return initialValue();
            }
            return parent.children.isEmpty() ? initialValue() : parent.children.remove();
        }
    };

    final int number;
    final Queue<Role> children = new ArrayDeque<>();
    final Queue<Director.Mark> marks = new ArrayDeque<>();

    volatile Thread thread;
    /** Is the mark at which the thread is held, if it is. */
    volatile Director.Mark heldAt;
    /** Is the mark that it has just passed, until it comes to another gate. */
    volatile Director.Mark passed;

    /** These two are guarded by the lock that the thread waits on. */
    Object waitsOn;
    boolean passedOver;

    Role(int number) { this.number = number; }

    static Role current() { return CURRENT.get(); }

    Director.Pace pace() { return passed == null ? Director.Pace.SAME : passed.pace; }

    Role chosen() { return passed == null ? null : passed.chosen; }

    void arrive(String key, Object monitor) {
        Director.Mark next = marks.peek();
        pass(key, monitor != null && next != null && next.locks ? WaitSet.of(monitor) : null);
    }

    /**
     * Holds the thread until its turn, if the gate is its next mark. After its last mark it is held to the end of the plan.
     * It spins, since to block would show in getState and use up permits. Meanwhile it gives up a lock that is not yet its own.
     */
    void pass(String key, WaitSet lock) {
        thread = Thread.currentThread();
        passed = null;
        if (number < 0 || !marks.isEmpty() && !marks.peek().key.equals(key)) return;
        Director.Mark end = ThreadlifeGates.director.end, mark = marks.isEmpty() ? end : marks.remove();
        boolean interrupted = false;
        for (heldAt = mark; !mark.due && !end.due;) {
            try {
                if (lock == null) Thread.yield();
                else lock.block(true);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) thread.interrupt();
        passed = mark;
        heldAt = null;
    }
}
