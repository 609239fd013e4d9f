// notify() may wake the waiter that cannot go on.
// want hotspot25: progress
public class WrongWaiter {
    static int turn;

    static synchronized void take(int mine) {
        try {
            while (turn != mine) WrongWaiter.class.wait();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        turn++;
        WrongWaiter.class.notify();
    }

    public static void main(String[] args) {
        new Thread(() -> take(1)).start();
        new Thread(() -> take(2)).start();
        take(0);
    }
}
