import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Lets the threads through their gates one at a time, in the order of a plan. plan.go writes the plan, and says what is in it. */
final class Director implements Runnable {
    enum Pace { SAME, EXPIRES, LASTS, SPURIOUS }

    static final class Mark {
        Role role, chosen;
        String key;
        Pace pace = Pace.SAME;
        boolean locks;
        volatile boolean due;
    }

    /** How long a thread may take to come to its gate, and how long one is waited for that neither blocks nor comes to another. */
    private static final long PATIENCE = 10_000, BUSY = 2_000;
    /** How long a thread must seem blocked before that is believed. */
    private static final long STEADY = 5;

    final List<Role> roles = new ArrayList<>();
    final Set<String> keys = new HashSet<>();
    /** Once this is due, no gate holds a thread any more. */
    final Mark end = new Mark();
    private final List<Mark> marks = new ArrayList<>();
    private boolean frees;

    Director(Path plan) throws IOException {
        roles.add(new Role(0));
        for (String line : Files.readAllLines(plan)) {
            String[] words = line.split(" ");
            switch (words[0]) {
                case "role":
                    roles.add(new Role(roles.size()));
                    role(words[1]).children.add(roles.get(roles.size() - 1));
                    break;
                case "key": keys.add(words[1]); break;
                case "free": frees = true; break;
                default: addMark(words);
            }
        }
    }

    private Role role(String number) { return roles.get(Integer.parseInt(number)); }

    private void addMark(String[] words) {
        Mark mark = new Mark();
        mark.role = role(words[1]);
        mark.key = words[2];
        mark.pace = Pace.valueOf(words[3]);
        mark.locks = Boolean.parseBoolean(words[4]);
        mark.chosen = role(words[5]);
        mark.role.marks.add(mark);
        if (words[0].equals("mark")) marks.add(mark);
    }

    @Override public void run() {
        for (int i = 0; i < marks.size(); i++) {
            Mark mark = marks.get(i);
            if (!await(() -> mark.role.heldAt == mark, PATIENCE)) {
                Launcher.finish("parted " + mark.role.number + " " + mark.key);
            }
            Launcher.tell("followed " + (i + 1));
            mark.due = true;
            await(() -> mark.role.heldAt != mark, PATIENCE);
            if (i + 1 == marks.size() || marks.get(i + 1).role != mark.role) settle();
        }
        end.due = frees;
    }

    /** Waits until the threads have done all that they can without passing a gate. */
    private void settle() {
        long[] since = {System.nanoTime()};
        await(() -> {
            for (Role role : roles) if (isBusy(role)) since[0] = System.nanoTime();
            return System.nanoTime() - since[0] > STEADY * 1_000_000;
        }, BUSY);
    }

    private static boolean isBusy(Role role) {
        if (role.thread == null || role.heldAt != null) return false;
        Thread.State state = role.thread.getState();
        return state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING && role.pace() == Pace.EXPIRES;
    }

    private static boolean await(BooleanSupplier holds, long millis) {
        for (long until = System.nanoTime() + millis * 1_000_000; !holds.getAsBoolean(); Thread.yield()) {
            if (System.nanoTime() > until) return false;
        }
        return true;
    }
}
