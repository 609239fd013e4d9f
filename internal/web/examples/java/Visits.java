// Two threads count a visit each. Check it, to see the data race.
// Then make visits volatile and check again: is that enough?
public class Visits {
    static int visits;

    public static void main(String[] args) throws InterruptedException {
        Thread ann = new Thread(() -> visits++);
        Thread bob = new Thread(() -> visits++);
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        assert visits == 2 : "a visit was lost";
    }
}
