import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/**
 * Runs trials of one scenario after another, and tells of them on descriptor 3, in the lines that
 * events.go reads. Each line of its input is a class, a patience and the rounds of it, which begins the
 * trials; or "stop", which ends them; or the answer to an "ask".
 */
public final class Runner {
    /** Old groups and hung threads are never freed, so after a while a new JVM takes over. */
    private static final int MAX_TRIALS = 200_000, MAX_HANGS = 100;
    /** The group's count of unstarted threads. It is null where a group keeps no books. */
    static final Field unstarted = Scenario.field(ThreadGroup.class, "nUnstartedThreads");

    private static FileOutputStream events;
    private static BufferedReader commands;
    private static Constructor<?> generated;
    private static List<String> plan;
    private static int patience, rounds, trials, hangs;
    private static boolean stopped;

    /** Takes the native library, and a file with a plan or nothing. */
    public static void main(String[] args) throws Exception {
        events = new FileOutputStream("/dev/fd/3");
        commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            Native.load(args[0]);
            plan = Files.readAllLines(Paths.get(args[1]));
            if (plan.isEmpty()) plan = null;
            for (String line; (line = commands.readLine()) != null; send("resting\n")) {
                String[] words = line.split(" ");
                generated = Class.forName(words[0]).getDeclaredConstructor();
                patience = Integer.parseInt(words[1]);
                rounds = Integer.parseInt(words[2]);
                Scenario.timed = stopped = false;
                Traced first = next();
                WarmUp.before(first);
                if (first.exits) {
                    untilExit(first);
                    return;
                }
                repeat(first);
            }
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            send("failed " + String.valueOf(e).replace('\n', ' ') + "\n");
            Runtime.getRuntime().halt(1);
        }
    }

    private static Traced next() throws Exception {
        Traced trial = (Traced) generated.newInstance();
        if (plan != null) trial.plan = new Plan(trial, plan);
        return trial;
    }

    private static void repeat(Traced trial) throws Exception {
        StringBuilder out = new StringBuilder();
        long sent = 0;
        for (; ; trial = next()) {
            int nonDaemons = plan == null ? 0 : Native.nonDaemonCount();
            trial.begin();
            String hang = awaitEnd(trial);
            if (plan != null) trial.plan.write(out);
            if (plan != null && hang == null) audit(trial, nonDaemons, out);
            trial.writeHistory(out);
            writeEnd(trial, hang, out);

            boolean last = ++trials == MAX_TRIALS || hang != null && ++hangs == MAX_HANGS;
            // A thread that is left running takes a core, and a virtual one may keep a carrier.
            for (Role r : trial.roles) last |= hang != null && (r.moves() || r.is(Role.VIRTUAL) && r.live());
            if (hang != null) Worker.abandonAll();
            if (last || hang != null || plan != null || out.length() > 16_000 || System.nanoTime() - sent > 20_000_000) {
                send(out.toString());
                out.setLength(0);
                sent = System.nanoTime();
                if (!stopped && commands.ready()) stopped = commands.readLine() != null;
            }
            // A trial may have spoilt the count that an orderly exit waits for.
            if (last) Runtime.getRuntime().halt(0);
            if (stopped) return;
        }
    }

    private static void writeEnd(Traced trial, String hang, StringBuilder out) {
        out.append(hang == null ? "outcome" : hang);
        if (hang == null) for (Object value : trial.outcome()) out.append(' ').append(value);
        out.append('\n');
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
            // Once the trials are to stop, nobody answers any more.
            String answer = stopped ? "stop" : commands.readLine();
            stopped = "stop".equals(answer);
            return !"false".equals(answer);
        } catch (IOException e) {
            return false;
        }
    }

    /** Runs a trial that may end the VM. If main returns from here, the launcher calls DestroyJavaVM. */
    private static void untilExit(Traced trial) throws InterruptedException {
        Thread watchdog = new Thread("watchdog") {
            @Override public void run() {
                while (!trial.begun) Thread.yield();
                StringBuilder out = new StringBuilder();
                writeEnd(trial, awaitEnd(trial), out);
                send(out.toString());
                Runtime.getRuntime().halt(0);
            }
        };
        watchdog.setDaemon(true);
        watchdog.start();
        if (trial.destroyer() != null && trial.destroyer().is(Role.DAEMON)) Native.destroyAsDaemon();
        if (trial.runUntilDestroy()) return;
        Thread.interrupted();
        watchdog.join();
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
