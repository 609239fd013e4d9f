package java.util.concurrent;

public class CyclicBarrier {
    private static final class Round {
        boolean broken;
    }

    private static final int TIMED_OUT = -1;

    private final int parties;
    private final Runnable action;
    private Round round = new Round();
    private int arrived;
    /** Is the thread that runs the action. Every other call waits for that. */
    private Thread acting;

    public CyclicBarrier(int parties) { this(parties, null); }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0) throw new IllegalArgumentException();
        this.parties = parties;
        this.action = action;
    }

    public int getParties() { return parties; }
    public int await() throws InterruptedException, BrokenBarrierException { return arrive(Waits.FOREVER); }

    public int await(long timeout, TimeUnit unit) throws InterruptedException, BrokenBarrierException, TimeoutException {
        int index = arrive(Waits.time(timeout, unit));
        if (index == TIMED_OUT) throw new TimeoutException();
        return index;
    }

    private boolean isFree() { return acting == null || acting == Model.current(); }

    private void enter() {
        Model.step();
        Waits.awaitUninterruptibly(this::isFree);
    }

    private int arrive(int time) throws InterruptedException, BrokenBarrierException {
        enter();
        Round mine = round;
        if (mine.broken) throw new BrokenBarrierException();
        if (Waits.mayBeInterrupted() && VM.hasInterrupt()) return giveUp(true);
        int index = parties - ++arrived;
        if (index == 0) {
            trip();
            return 0;
        }
        if (time == Waits.NO_TIME) return giveUp(false);
        Model.step();
        boolean woken = Waits.block(() -> isFree() && (round != mine || mine.broken), time, true, false);
        if (!isFree()) enter();
        if (mine.broken) throw new BrokenBarrierException();
        return woken || round != mine ? index : giveUp(Waits.mayBeInterrupted() && VM.hasInterrupt());
    }

    private int giveUp(boolean interrupted) throws InterruptedException {
        breakRound();
        if (interrupted) Waits.checkInterrupt();
        return TIMED_OUT;
    }

    private void breakRound() {
        round.broken = true;
        arrived = 0;
    }

    private void trip() {
        boolean done = false;
        try {
            acting = Model.current();
            if (action != null) action.run();
            done = true;
        } finally {
            if (action != null) Model.step();
            acting = null;
            arrived = 0;
            if (done) round = new Round();
            else breakRound();
        }
    }

    public boolean isBroken() {
        enter();
        return round.broken;
    }

    public int getNumberWaiting() {
        enter();
        return arrived;
    }

    public void reset() {
        enter();
        breakRound();
        round = new Round();
    }
}
