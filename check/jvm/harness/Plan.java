import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One attempt to force an order on a trial: a list of holds, each of which lets one thread through
 * one gate once all threads stand where the model has them. plan.go writes the list.
 */
final class Plan {
    /** How long a thread lies in wait for a state that cannot be held. */
    private static final long AMBUSH_NANOS = 1_000_000;

    static final class Hold {
        final int role;
        final String gate, choice, result;
        /** The others are on their way, and the thread has to catch them there. */
        final boolean race;
        /** For each role: held, blocked, ended or -; and its state and aliveness, or -. */
        final String[] places, states;
        final boolean[] alive;
        volatile boolean skipped;

        Hold(String line) {
            String[] words = line.split(" ");
            for (int i = 0; i < words.length; i++) words[i] = words[i].intern();
            role = Integer.parseInt(words[0]);
            gate = words[1];
            race = words[2] == "true";
            choice = words[3];
            result = words[4];
            int roles = (words.length - 5) / 3;
            places = new String[roles];
            states = new String[roles];
            alive = new boolean[roles];
            for (int i = 0; i < roles; i++) {
                places[i] = words[5 + 3 * i];
                states[i] = words[6 + 3 * i];
                alive[i] = words[7 + 3 * i] == "true";
            }
        }
    }

    private static final class Place {
        /** The role's first hold that it has not passed. */
        int next;
        /** The hold at which its latest call began. */
        int began = -1;
        volatile boolean held;
    }

    private final List<Role> roles;
    /** The last is nobody's: it says where the threads stand at the end. */
    private final List<Hold> holds = new ArrayList<>();
    private final Place[] places;
    private final boolean stops, exits;
    private final int patience;
    private final AtomicReference<String> parted = new AtomicReference<>();
    private volatile int turn;
    private volatile boolean over;
    private int lastTurn, looks;

    /** The first line says whether threads are stopped, whether the VM exits, and how long to wait. */
    Plan(Scenario trial, List<String> lines) {
        String[] head = lines.get(0).split(" ");
        stops = head[0].equals("true");
        exits = head[1].equals("true");
        patience = Integer.parseInt(head[2]);
        for (String line : lines.subList(1, lines.size())) holds.add(new Hold(line));
        roles = trial.roles;
        places = new Place[roles.size()];
        for (int i = 0; i < places.length; i++) places[i] = new Place();
    }

    boolean active() { return !over; }

    private static boolean isStatement(String gate) { return gate.charAt(0) <= '9'; }

    /** The role's next hold from an index on, or the last one. */
    private int next(Role r, int from) {
        while (from < holds.size() - 1 && holds.get(from).role != r.index) from++;
        return from;
    }

    /** Whether a thread that has left its constructor is to wait while still NEW, or is left so by the schedule. */
    boolean keepsNew(Role r) {
        Hold hold = holds.get(next(r, places[r.index].next));
        return !over && hold.places[r.index] == "held" && hold.states[r.index] == "NEW";
    }

    boolean chose(Role r, String choice) {
        int began = places[r.index].began;
        return began >= 0 && holds.get(began).choice == choice;
    }

    /** Holds a thread at a gate for as long as the plan wants. */
    void pass(Role me, String gate) {
        Place place = places[me.index];
        int last = holds.size() - 1, first = next(me, place.next), mine = first;
        // A JVM may lack a gate in its library, or take a way around it.
        while (mine < last && holds.get(mine).gate != gate && !isStatement(holds.get(mine).gate)) mine = next(me, mine + 1);
        if (isStatement(gate)) place.began = -1;
        if (holds.get(mine).gate == gate) {
            for (int i = first; i < mine; i = next(me, i + 1)) holds.get(i).skipped = true;
            place.next = mine;
            await(me, mine);
        } else if (first == last && holds.get(last).places[me.index] != "ended" || stops && isStatement(gate) && !gate.endsWith("m")) {
            await(me, last); // the schedule leaves it here, or ThreadDeath is to strike here
        } else if (isStatement(gate) && !gate.endsWith("m")) { // to re-enter a monitor is no step
            part(first, me.name + " went on to another statement");
        }
    }

    private void await(Role me, int mine) {
        Place place = places[me.index];
        Hold hold = holds.get(mine);
        boolean onTheHeels = hold.race && turn == mine && mine > 0 && holds.get(mine - 1).role == me.index && holds.get(mine - 1).race;
        place.held = true;
        try {
            for (int i = 0; !over && (turn != mine || hold.role != me.index); i++) {
                if (hold.race && turn >= mine - 2 && i % 4096 != 0) continue;
                Native.nap();
            }
            if (!hold.race) {
                while (!over && difference(hold) != null) Native.nap();
            } else if (!onTheHeels) {
                long began = System.nanoTime();
                while (!looksRight(hold) && System.nanoTime() - began < AMBUSH_NANOS) { }
            }
        } finally {
            place.held = false;
        }
        if (over) return;
        if (isStatement(hold.gate) || hold.gate == "attach") place.began = mine;
        if (exits) Runner.send("passed " + mine + "\n");
        place.next = mine + 1;
        turn = mine + 1;
    }

    private boolean looksRight(Hold hold) {
        for (int i = 0; i < places.length; i++) if (!looksRight(hold, roles.get(i))) return false;
        return true;
    }

    private static boolean looksRight(Hold hold, Role r) {
        String want = hold.states[r.index];
        if (want == "-") return true;
        if (r.alive() != hold.alive[r.index]) return false;
        String state = r.state();
        return state == want || want == "WAITING" && state == "TIMED_WAITING";
    }

    /** Says which thread is not where the model has it, or returns null. */
    private String difference(Hold hold) {
        for (Role r : roles) {
            String place = hold.places[r.index];
            if (place == "held" && !places[r.index].held && !r.done && r.state() != "TERMINATED")
                return r.name + " did not come to its next step, and is " + r.state();
            if (place == "blocked" && r.state() == "RUNNABLE") return r.name + " did not block";
            if (place == "ended" && r.live()) return r.name + " did not end, and is " + r.state();
            if (!looksRight(hold, r))
                return r.name + " is " + r.state() + (r.alive() ? " and alive" : " and not alive") + ", where the model has "
                    + hold.states[r.index] + (hold.alive[r.index] ? " and alive" : " and not alive");
        }
        return null;
    }

    /** Holds a call's result to the model's. */
    void returned(Traced.Call c) {
        int began = places[c.actor.index].began;
        if (began < 0 || holds.get(began).gate != c.name || c.result.equals("ThreadDeath")) return;
        String want = holds.get(began).result;
        if (want != "-" && !want.equals(c.result.toString()))
            part(began, "the call gave " + c.result + ", where the model has " + want);
    }

    private void part(int at, String why) {
        if (parted.compareAndSet(null, "parted " + at + " " + why + "\n") && exits) Runner.send(parted.get());
        over = true;
    }

    /** Moves past holds that nobody will come to, and gives up on a turn that does not come. */
    boolean steer() {
        if (over) return false;
        int at = turn;
        Hold hold = holds.get(at);
        if (at == holds.size() - 1) {
            // A VM that is to exit keeps its threads held. Otherwise they now run free.
            if (!exits && (hold.race || difference(hold) == null)) over = true;
        } else if (hold.skipped || !isStatement(hold.gate) && roles.get(hold.role).state() == "TERMINATED") {
            hold.skipped = true;
            turn = at + 1;
        }
        looks = at == lastTurn ? looks + 1 : 0;
        lastTurn = at;
        if (looks > patience && !over) {
            String why = difference(hold);
            part(at, why != null ? why : hold.role < 0 ? "the VM did not exit" : roles.get(hold.role).name + " did not come to the step");
        }
        return true;
    }

    /** Says how the attempt went, once the trial has ended. */
    void write(StringBuilder out) {
        while (steer()) Native.nap();
        for (int i = 0; i < holds.size(); i++) if (holds.get(i).skipped) out.append("skipped ").append(i).append('\n');
        if (parted.get() != null && !exits) out.append(parted.get());
    }
}
