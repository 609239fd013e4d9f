import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/**
 * The waiters of a monitor or a Condition, in a replay. A wait is a real one, and only a real wake-up ends it, unless the plan
 * has a timeout or a spurious one there. But the JVM cannot be told which waiter to wake, or in which order they get the lock
 * back. So all are woken, those that were not meant wait again, and the others give the lock up until it is their turn.
 */
final class WaitSet {
    private static final List<Role> waiters = new CopyOnWriteArrayList<>();

    private final Object target;
    private final boolean isCondition;

    private WaitSet(Object target, boolean isCondition) {
        this.target = target;
        this.isCondition = isCondition;
    }

    static WaitSet of(Object monitor) { return new WaitSet(monitor, false); }
    static WaitSet of(Condition condition) { return new WaitSet(condition, true); }

    /** Waits for a millisecond, or else until it is woken. */
    void block(boolean briefly) throws InterruptedException {
        if (!isCondition) target.wait(briefly ? 1 : 0);
        else if (briefly) ((Condition) target).await(1, TimeUnit.MILLISECONDS);
        else ((Condition) target).await();
    }

    /** Says whether the wait has ended before its time. */
    boolean await(boolean hasTime) throws InterruptedException {
        Role me = Role.current();
        Director.Pace pace = hasTime ? me.pace() : Director.Pace.EXPIRES;
        InterruptedException interrupt = null;
        me.waitsOn = target;
        waiters.add(me);
        try {
            for (boolean again = pace != Director.Pace.EXPIRES && pace != Director.Pace.SPURIOUS; again; again = me.passedOver) {
                me.passedOver = false;
                block(false);
            }
        } catch (InterruptedException e) {
            interrupt = e;
        } finally {
            waiters.remove(me);
        }
        me.pass("woke", this);
        if (interrupt != null) throw interrupt;
        return pace != Director.Pace.EXPIRES;
    }

    void wake(boolean all) {
        if (isCondition) ((Condition) target).signalAll();
        else target.notifyAll();
        Role chosen = Role.current().chosen();
        if (chosen != null && chosen.waitsOn != target) chosen = null;
        for (Role waiter : waiters) {
            if (waiter.waitsOn != target) continue;
            if (chosen == null) chosen = waiter;
            waiter.passedOver = !all && waiter != chosen;
            if (!waiter.passedOver) waiters.remove(waiter);
        }
    }
}
