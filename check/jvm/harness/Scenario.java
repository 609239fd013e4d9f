import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * One trial. While it runs, the scenario's threads wait here only by spinning or yielding, and the
 * harness takes none of their monitors: either would change what getState() says.
 */
@SuppressWarnings({"deprecation", "removal"})
abstract class Scenario {
    private static final AtomicBoolean telling = new AtomicBoolean();
    private static ThreadGroup parent;
    private static int trials;
    /** Whether the scenario has a timeout, which a delay should at times outlast. */
    static boolean timed;

    final List<Role> roles = new ArrayList<>();
    final ThreadGroup group = newGroup();
    final Thread main = Thread.currentThread();
    final AtomicInteger arriving = new AtomicInteger(), working = new AtomicInteger();
    volatile boolean begun, destroys;
    /** Whether the scenario may end the VM, so that a JVM runs only one trial of it. */
    boolean exits;
    Runnable groupHandler, defaultHandler;
    /** In quarters, how often this trial's threads dawdle before a step. */
    private final int restlessness = random(4);

    /** The registers, variables and last queries, once every thread has ended. */
    abstract Object[] outcome();

    /** Whether the trial, which has ended, settles each claim. */
    boolean[] claims() { return new boolean[0]; }

    private ThreadGroup newGroup() {
        // A parent keeps a list of its groups, which must stay short.
        if (trials++ % 256 == 0) parent = new ThreadGroup("trials");
        return new ThreadGroup(parent, "group") {
            @Override public void uncaughtException(Thread t, Throwable e) {
                if (groupHandler == null) super.uncaughtException(t, e);
                else handle("group", groupHandler);
            }
        };
    }

    Role declare(String name, int traits, Runnable block) { return declare(name, traits, block, null); }

    Role declare(String name, int traits, Runnable block, Runnable handler) {
        Role role = new Role(this, name, traits, block, handler);
        roles.add(role);
        return role;
    }

    Role role(Thread t) {
        for (int i = 0; i < roles.size(); i++) if (roles.get(i).thread == t) return roles.get(i);
        return null;
    }

    Role me() { return role(Thread.currentThread()); }

    Role destroyer() {
        for (Role r : roles) if (r.is(Role.DESTROYS_VM)) return r;
        return null;
    }

    /** Lets the actors and the attaching threads go. */
    void begin() {
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> handle("default", defaultHandler));
        for (Role r : roles) {
            if (r.is(Role.HOOK)) Runtime.getRuntime().addShutdownHook(r.thread);
            if (r.worker == null) continue;
            arriving.incrementAndGet();
            working.incrementAndGet();
            r.worker.give(r);
        }
        begun = true;
    }

    /** Runs the trial until the destroyer's block is over, and returns whether main is now to return. */
    boolean runUntilDestroy() throws InterruptedException {
        begin();
        Role r = destroyer();
        if (r == null) return false;
        if (r.thread == main) r.worker.play(r, this);
        else r.thread.join();
        return destroys;
    }

    void destroyJavaVM() {
        leave(me());
        destroys = true;
    }

    /**
     * Waits for the end, and returns null or who is stuck. Patience counts looks a millisecond
     * apart, not time, so that it stretches on a busy machine.
     */
    String awaitEnd(int patience) {
        for (int spins = 0, looks = 0, still = 0; !ended() || destroys;) {
            if (!exits && working.get() == 0 && spins++ < 100) {
                Thread.yield();
                continue;
            }
            LockSupport.parkNanos(1_000_000);
            if (steered()) continue;
            still++;
            for (Role r : roles) if (r.moves()) still = 0;
            if (still > patience || ++looks > 10 * patience) return stuck();
        }
        return null;
    }

    /** A thread may start one that has just been looked at, so two looks must agree. */
    private boolean ended() {
        if (working.get() > 0) return false;
        int terminated = terminated();
        return terminated >= 0 && terminated == terminated();
    }

    private int terminated() {
        int count = 0;
        for (Role r : roles) {
            if (r.live()) return -1;
            if (r.state() == "TERMINATED") count++;
        }
        return count;
    }

    private String stuck() {
        List<String> stuck = new ArrayList<>();
        for (Role r : roles) if (r.live()) stuck.add(r.name + " is " + r.state());
        return stuck.isEmpty() ? "DestroyJavaVM still waits, and every thread has ended" : String.join(", ", stuck);
    }

    // A recorder overrides these.

    boolean steered() { return false; }

    void attach(Role r) {
        jitter(r);
        r.attach();
    }

    void body(Role r) {
        r.block.run();
        jitter(r);
    }

    /** An actor's code is over. */
    void leave(Role r) { }

    void handle(String kind, Runnable handler) { if (handler != null) handler.run(); }

    boolean injects() { return random(3) == 0; }

    void noteWoken(Role r) { }

    void say(String line) { System.out.println(line); }

    /** Looks once for an attaching thread. */
    void lookFor(Role r) {
        Thread[] threads = new Thread[2 * roles.size()];
        if (r.is(Role.VIA_JVMTI)) threads = r.worker.newcomers();
        else group.enumerate(threads);
        int attaching = 0;
        for (Role other : roles) if (other.is(Role.ATTACHED)) attaching++;
        // At first a thread has no name, and is known only by there being no other.
        for (Thread t : threads)
            if (t != null && (t.getName() == null ? attaching == 1 : t.getName().equals(r.name))) r.publish(t);
    }

    // Timing.

    static int random(int n) { return ThreadLocalRandom.current().nextInt(n); }

    static void spin(int spins) { if (spins > 100) relax(); }

    /** Lets other OS threads run. A virtual thread must not yield for that, since it would give up its carrier. */
    static void relax() {
        Thread t = Thread.currentThread();
        if (t.getClass() == Thread.class || t instanceof Worker) Thread.yield();
        else if (Worker.pthreads != null) Worker.pthreads.relax();
    }

    void jitter() { jitter(me()); }

    /** Varies the timing: does nothing, spins, yields, or lies in wait for a thread to change. */
    void jitter(Role me) {
        if (me.steps++ > 32) { // in a loop, which had better look often and let others run
            if (me.steps % 256 == 0) relax();
            return;
        }
        if (random(4) >= restlessness) return;
        long began = System.nanoTime(), span = 100L << random(timed ? 16 : 12);
        switch (random(3)) {
            case 0:
                while (System.nanoTime() - began < span / 4) { }
                break;
            case 1:
                do relax(); while (System.nanoTime() - began < span);
                break;
            default:
                Role r = roles.get(random(roles.size()));
                if (r == me || r.is(Role.ACTOR | Role.VIRTUAL) || r.state() == "TERMINATED") break;
                String state = r.state();
                boolean alive = r.alive();
                while (System.nanoTime() - began < 200_000 && r.alive() == alive && r.state() == state) { }
        }
    }

    /** A timeout may expire at any moment, and a trial should be short. */
    long upTo(long time, long unitsPerMilli) {
        timed = true;
        return Math.min(time, (1 + random(2)) * unitsPerMilli);
    }

    long millis(long time) { return upTo(time, 1); }

    long nanos(long time) { return upTo(time, 1_000_000); }

    // Faults.

    /** Starts a thread. Once, it may ask for a stack so large that no native thread can be made. */
    void startOrFail(Thread t) throws ReflectiveOperationException {
        Role r = role(t);
        if (r.is(Role.VIRTUAL) || !injects()) {
            t.start();
            return;
        }
        synchronized (t) { // as start() itself is
            setStackSize(t, r.faulted.getAndSet(true) ? 0 : 1L << 50);
            try { t.start(); } finally { setStackSize(t, 0); }
        }
    }

    private static void setStackSize(Thread t, long size) throws ReflectiveOperationException {
        Field holder = field(Thread.class, "holder");
        Object owner = holder == null ? t : holder.get(t);
        field(owner.getClass(), "stackSize").setLong(owner, size);
    }

    static Field field(Class<?> c, String name) {
        try {
            Field f = c.getDeclaredField(name);
            f.setAccessible(true);
            return f;
        } catch (NoSuchFieldException e) {
            return null;
        }
    }

    private boolean spurious() {
        Role me = me();
        if (!me.is(Role.SPURIOUS_FAULT) || !injects() || me.woke.getAndSet(true)) return false;
        noteWoken(me);
        return true;
    }

    /** Nothing makes a JVM wake one waiter for no reason, so a timeout stands in for that. */
    long spuriousWait() { return !me().is(Role.WATCHED) && spurious() ? millis(1) : 0; }

    void spuriousPermit() { if (spurious()) LockSupport.unpark(Thread.currentThread()); }

    // Calls that Java spells at length.

    /** Calls a method that some releases lack. */
    static Object legacy(Thread t, String method) {
        try {
            Object result = Thread.class.getMethod(method).invoke(t);
            return result == null ? "ok" : (Object) Math.min((Integer) result, 1);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error) throw (Error) e.getCause();
            throw (RuntimeException) e.getCause();
        } catch (ReflectiveOperationException e) {
            throw new NoSuchMethodError(method);
        }
    }

    boolean enumerated(Thread t) {
        Thread[] threads = new Thread[4 * roles.size()];
        group.enumerate(threads);
        return Arrays.asList(threads).contains(t);
    }

    static String nameOf(ThreadGroup g) { return g == null ? "null" : g.getName(); }

    static void fail() { throw new RuntimeException("thrown by the scenario"); }

    /** What a call yields when it throws. Only ThreadDeath goes on to end the block. */
    static String thrown(Throwable e) {
        if (e instanceof ThreadDeath) throw (ThreadDeath) e;
        return e.getClass().getSimpleName();
    }

    // A register may hold anything.

    static boolean same(Object a, Object b) { return Objects.equals(a, b); }

    static int number(Object v) { return v instanceof Integer ? (Integer) v : 0; }

    /** What is not a number is neither less nor greater than anything. */
    static double rank(Object v) { return v instanceof Integer ? (Integer) v : Double.NaN; }

    // Nothing can be asked of a VM that has exited, so each assignment is told just before it happens.

    <T> T tell(String name, T value) {
        say("set " + name + " " + value);
        return value;
    }

    /** Two writes of a variable must be told in the order in which they happen. */
    static void beginWrite() { for (int i = 0; !telling.compareAndSet(false, true); i++) spin(i); }

    static void endWrite() { telling.set(false); }
}
