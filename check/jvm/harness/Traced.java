import java.util.concurrent.atomic.AtomicLong;

/**
 * A trial that records its calls, and whose threads pass gates. At a gate a thread dawdles, or waits
 * for its turn in a plan. A statement's gate is named by a number, and also names its call.
 */
@SuppressWarnings("removal")
public abstract class Traced extends Scenario {
    /** The gates in the class library that the harness itself needs. gates.go names them too. */
    private static final String CONSTRUCTOR = "Thread.<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;)",
        CONSTRUCTING = CONSTRUCTOR + ":entry", CONSTRUCTED = CONSTRUCTOR + ":return",
        GROUP_ADDED = "ThreadGroup.add(Ljava/lang/Thread;):monitorexit",
        SUBMITTING = "VirtualThread.start(L:ubmitRunContinuation";
    private static final int MAX_THREADS = 32, MAX_REPEATS = 16, MAX_CALLS = 10_000;
    private static final Call UNRECORDED = new Call(null, null, false, null);

    static volatile Traced current;
    Plan plan;
    /**
     * Set if there are too many calls, if ThreadDeath has struck in the recorder and torn a record, or
     * if a hung trial has not come to rest. The trial then has an outcome, but no history.
     */
    private volatile boolean spoilt;

    private final AtomicLong clock = new AtomicLong();
    /** Each role's latest call. Only its own thread adds to them. */
    private final Call[] latest = new Call[MAX_THREADS];
    /** Stamps between two queries would hide the narrowest windows, so some trials leave queries out. */
    private final boolean hasty = random(3) == 0;
    /** The virtual thread that each role is starting with a fault. */
    private final Role[] sabotaged = new Role[MAX_THREADS];

    static final class Call {
        final Role actor;
        final String name;
        final boolean query;
        final Call previous;
        final int number;
        long called;
        volatile long returned;
        Object result;
        String frame = "-";

        Call(Role actor, String name, boolean query, Call previous) {
            this.actor = actor;
            this.name = name;
            this.query = query;
            this.previous = previous;
            number = previous == null ? 0 : previous.number + 1;
        }

        String callLine() { return "call " + actor.index + " " + name + " " + called; }

        String returnLine() { return "return " + called + " " + returned + " " + result + " " + frame; }
    }

    @Override void begin() {
        current = this;
        super.begin();
    }

    // Gates.

    void gate(String name) { gate(me(), name); }

    private void gate(Role me, String name) {
        if (plan != null && plan.active()) plan.pass(me, name);
        else jitter(me);
    }

    /** The agent puts calls of this into the class library. */
    public static void at(String gate) {
        Traced trial = current;
        if (trial == null) return;
        Role me = gate == CONSTRUCTING ? (Role) Native.body() : trial.me();
        if (me != null && me.trial == trial && !me.done) trial.inLibrary(me, gate);
    }

    private void inLibrary(Role me, String gate) {
        Thread self = Thread.currentThread();
        if (gate == CONSTRUCTING) {
            me.thread = self;
            if (me.is(Role.VIA_JVMTI)) me.publish(self);
        } else if (gate == GROUP_ADDED && me.is(Role.ATTACHED)) {
            me.publish(self);
        }
        gate(me, gate);
        if (gate == CONSTRUCTED) {
            if (me.is(Role.ATTACH_FAULT) && injects()) throw new IllegalStateException("an injected fault");
            // Nothing of Java runs between here and RUNNABLE, so this hold stands in for a later one.
            if (plan != null && Runner.unstarted == null && plan.keepsNew(me)) {
                me.publish(self);
                gate(me, "attached");
            }
        } else if (gate == SUBMITTING && sabotaged[me.index] != null && !sabotaged[me.index].faulted.getAndSet(true)) {
            throw new OutOfMemoryError("an injected fault");
        }
    }

    /** Where enumerate takes the group's monitor, looking could block others, and a gate publishes the thread. */
    @Override void lookFor(Role r) { if (Role.JAMVM || Runner.unstarted == null && !r.is(Role.VIA_JVMTI)) super.lookFor(r); }

    @Override boolean steered() { return plan != null && plan.steer(); }

    @Override boolean injects() { return plan == null ? super.injects() : plan.chose(me(), "fault"); }

    @Override long upTo(long time, long unitsPerMilli) {
        if (plan == null || !plan.active()) return super.upTo(time, unitsPerMilli);
        return (plan.chose(me(), "-") ? 2000 : 20) * unitsPerMilli;
    }

    @Override void startOrFail(Thread t) throws ReflectiveOperationException {
        int me = me().index;
        sabotaged[me] = role(t).is(Role.VIRTUAL) && injects() ? role(t) : null;
        try { super.startOrFail(t); } finally { sabotaged[me] = null; }
    }

    // Recording.

    private Call open(Role me, String name, boolean query) {
        me.place = name;
        Call previous = latest[me.index];
        if (previous != null && previous.number > (query && exits ? MAX_REPEATS : MAX_CALLS)) {
            if (!query) spoil();
            return UNRECORDED;
        }
        Call c = new Call(me, name, query, previous);
        c.called = clock.incrementAndGet();
        latest[me.index] = c;
        if (exits) say(c.callLine());
        return c;
    }

    void spoil() {
        if (exits && !spoilt) say("spoilt");
        spoilt = true;
    }

    /** Begins a call. */
    Call call(String name) {
        Role me = me();
        gate(me, name);
        return open(me, name, false);
    }

    /** Begins a call that changes nothing. */
    Call query(String name) {
        Role me = me();
        if (plan != null || !hasty || me.steps > 32 || me.steps != me.stepsAtQuery) gate(me, name);
        else me.steps++;
        me.stepsAtQuery = me.steps;
        me.place = name;
        return hasty && plan == null ? UNRECORDED : open(me, name, true);
    }

    <T> T end(Call c, T result) {
        if (c == UNRECORDED || c.returned != 0) return result;
        c.result = result;
        c.returned = clock.incrementAndGet();
        if (exits) say(c.returnLine());
        else if (c.query && c.number > MAX_REPEATS && repeats(c)) latest[c.actor.index] = c.previous;
        if (plan != null) plan.returned(c);
        return result;
    }

    /** Whether a loop has just had the same answer to the same query. */
    private static boolean repeats(Call c) {
        for (Call p = c.previous; p != null && p.query; p = p.previous)
            if (p.name == c.name) return p.result.equals(c.result);
        return false;
    }

    String threw(Call c, Throwable e) {
        if (plan != null && c != UNRECORDED && !(e instanceof ThreadDeath)) {
            StackTraceElement[] frames = e.getStackTrace();
            if (frames.length > 0) c.frame = frames[0].getMethodName();
        }
        end(c, e.getClass().getSimpleName());
        return thrown(e);
    }

    /** Ends a monitorExit, unless ThreadDeath struck before it was begun. */
    void exited(Call last, String name) {
        if (last.name == name) end(last, "ok");
        else spoil();
    }

    @Override void attach(Role r) {
        gate(r, "attach");
        Call attach = open(r, "attach", false);
        boolean attached = r.attach();
        end(attach, attached ? "ok" : "JNI_ERR");
        Call detach = latest[r.index];
        while (detach != null && detach.name != "detach") detach = detach.previous;
        if (detach != null) end(detach, "ok");
        else if (attached) spoil();
    }

    @Override void body(Role r) {
        boolean attached = r.is(Role.ATTACHED);
        Call first = attached ? latest[r.index] : open(r, "body", false);
        if (attached) end(first, "ok");
        String result = "ThreadDeath";
        try {
            gate(r, "body");
            r.block.run();
            gate(r, "end");
            result = "ok";
        } catch (RuntimeException e) {
            result = "RuntimeException";
            gate(r, "end");
            throw e;
        } finally {
            r.place = "detach";
            if (attached) open(r, "detach", false);
            else end(first, result);
        }
    }

    @Override void leave(Role r) { if (r.is(Role.JOINED)) end(open(r, "detach", false), "ok"); }

    @Override void handle(String kind, Runnable handler) {
        if (handler == null || me() == null) return;
        for (Call c = latest[me().index]; c != null; c = c.previous) if (c.name == "body" && c.result == "ok") spoil();
        String place = me().place;
        Call c = open(me(), kind, false);
        try {
            handler.run();
        } finally {
            me().place = place;
            end(c, "ok");
        }
    }

    @Override void noteWoken(Role r) { if (exits) say("woken " + r.index); }

    @Override void say(String line) { Runner.send(line + "\n"); }

    /** Each thread that has not ended, by its number, and where it is blocked or that it runs. */
    String places() {
        StringBuilder words = new StringBuilder();
        for (Role r : roles) {
            boolean destroying = r.is(Role.DESTROYS_VM) && r.done && destroys;
            // A dead thread waits to be freed while anyone pins the list of threads. The model pins only a call's target.
            boolean left = r.live() && (Role.JAMVM || r.state() != "TERMINATED");
            if (left || destroying) words.append(' ').append(r.index).append(' ').append(r.moves() ? "runs" : r.place);
        }
        return words.toString();
    }

    /** Asks the last queries, and writes the calls. In a VM that exits they are told as they happen instead. */
    void writeHistory(StringBuilder out) {
        for (Role r : roles) if (r.woke.get()) out.append("woken ").append(r.index).append('\n');
        for (Role r : roles) for (Call c = latest[r.index]; c != null; c = c.previous) if (c.returned == 0 && !r.live()) spoil();
        if (spoilt) {
            out.append("spoilt\n");
            return;
        }
        for (Role r : roles) for (Call c = latest[r.index]; c != null; c = c.previous) write(out, c);
        for (Role r : roles) {
            if (r.is(Role.ACTOR) || r.findable != Boolean.TRUE) continue;
            Call c = new Call(r, "last", true, null);
            c.called = clock.incrementAndGet();
            c.result = r.thread.isAlive();
            c.returned = clock.incrementAndGet();
            write(out, c);
        }
    }

    private static void write(StringBuilder out, Call c) {
        out.append(c.callLine()).append('\n');
        if (c.returned != 0) out.append(c.returnLine()).append('\n');
    }
}
