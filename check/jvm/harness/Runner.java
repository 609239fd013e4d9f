import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/** Runs trials of the class Generated and tells of them on descriptor 3, in the lines that events.go reads. */
public final class Runner {
    /** Old groups and hung threads are never freed, so after a while a new JVM takes over. */
    private static final int MAX_TRIALS = 200_000, MAX_HANGS = 100;
    /** The group's count of unstarted threads. It is null where a group keeps no books. */
    static final Field unstarted = Scenario.field(ThreadGroup.class, "nUnstartedThreads");

    private static FileOutputStream events;
    private static Constructor<?> generated;
    private static List<String> plan;
    private static int patience, rounds;

    /** Takes the native library, the patience, the rounds of it, and a file with a plan or nothing. */
    public static void main(String[] args) throws Exception {
        events = new FileOutputStream("/dev/fd/3");
        Native.load(args[0]);
        patience = Integer.parseInt(args[1]);
        rounds = Integer.parseInt(args[2]);
        plan = Files.readAllLines(Paths.get(args[3]));
        if (plan.isEmpty()) plan = null;
        try {
            warmUp();
            generated = Class.forName("Generated").getDeclaredConstructor();
            Traced first = next();
            if (first.destroyer() == null) repeat(first);
            else untilExit(first);
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** A thread that waits for a class to be initialized or a method to be linked may show it. */
    private static void warmUp() throws Exception {
        for (String name : new String[] {"Traced$Call", "Plan", "java.util.concurrent.ThreadLocalRandom",
                "java.util.concurrent.locks.LockSupport", "java.lang.Thread$State"}) Class.forName(name);
        Native.nap();
        Native.body();
    }

    private static Traced next() throws Exception {
        Traced trial = (Traced) generated.newInstance();
        if (plan != null) trial.plan = new Plan(trial, plan);
        return trial;
    }

    private static void repeat(Traced trial) throws Exception {
        StringBuilder out = new StringBuilder();
        long sent = 0;
        for (int trials = 1, hangs = 0; ; trials++, trial = next()) {
            int nonDaemons = plan == null ? 0 : Native.nonDaemonCount();
            trial.begin();
            String hang = awaitEnd(trial);
            if (plan != null) trial.plan.write(out);
            if (plan != null && hang == null) audit(trial, nonDaemons, out);
            trial.writeHistory(out);
            out.append(hang == null ? "outcome" : hang);
            if (hang == null) for (Object value : trial.outcome()) out.append(' ').append(value);
            out.append('\n');

            boolean last = trials == MAX_TRIALS || hang != null && ++hangs == MAX_HANGS;
            for (Role r : trial.roles) last |= hang != null && r.moves();
            if (hang != null) Worker.abandonAll();
            if (last || hang != null || plan != null || out.length() > 16_000 || System.nanoTime() - sent > 20_000_000) {
                send(out.toString());
                out.setLength(0);
                sent = System.nanoTime();
            }
            // A trial may have spoilt the count that an orderly exit waits for.
            if (last) Runtime.getRuntime().halt(0);
        }
    }

    /**
     * Waits for the end, and returns null or the lines that tell of a hang. A hang that the model has
     * is believed at once. Any other may only be slow, and gets every round.
     */
    private static String awaitEnd(Traced trial) {
        for (int round = 1; ; round++) {
            String hang = trial.awaitEnd(patience);
            if (hang == null) return null;
            String places = trial.places();
            if (round < rounds && !modelHangs(places)) continue;
            for (Role r : trial.roles) if (r.moves()) trial.spoil();
            return "stuck" + places + "\nhang " + hang;
        }
    }

    private static boolean modelHangs(String places) {
        send("ask" + places + "\n");
        try {
            return System.in.read() == 'y';
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns from main in the destroyer's place, whereupon the launcher calls DestroyJavaVM. */
    private static void untilExit(Traced trial) throws InterruptedException {
        Thread watchdog = new Thread("watchdog") {
            @Override public void run() {
                send(awaitEnd(trial) + "\n");
                Runtime.getRuntime().halt(0);
            }
        };
        watchdog.setDaemon(true);
        watchdog.start();
        if (trial.destroyer().is(Role.DAEMON)) Native.destroyAsDaemon();
        trial.begin();
        trial.destroyer().thread.join();
    }

    /** Names the invariants that the JVM is seen to break, at rest. */
    private static void audit(Traced trial, int nonDaemons, StringBuilder out) throws Exception {
        int fresh = 0;
        for (Role r : trial.roles) {
            if (r.is(Role.ACTOR) || r.thread == null) continue;
            if (r.state() == "NEW") fresh++;
            else if (r.state() != "TERMINATED" || r.alive()) out.append("broken clean-exit\n");
            if (r.runs > 1) out.append("broken run-at-most-once\n");
        }
        if (unstarted != null && (trial.group.activeCount() != 0 || unstarted.getInt(trial.group) != fresh))
            out.append("broken group-books\n");
        // A thread leaves the count a little after it is no longer alive.
        for (int looks = 0; looks < 10 || looks < 2000 && Native.nonDaemonCount() != nonDaemons; looks++) Native.nap();
        if (Native.nonDaemonCount() != nonDaemons) out.append("broken daemon-count\n");
    }

    /** Writes at once and takes no lock. If nobody reads any more, there is no reason to live. */
    static void send(String lines) {
        try {
            events.write(lines.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            Runtime.getRuntime().halt(1);
        }
    }
}
