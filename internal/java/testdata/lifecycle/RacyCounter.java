// Past its data race, a plain counter loses an update.
// want hotspot25: data-race
// want hotspot25 allow-races: assertion
public class RacyCounter {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assert count == 2;
    }
}
