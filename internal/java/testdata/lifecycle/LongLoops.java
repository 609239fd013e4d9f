// The failure lies too deep for a search that goes breadth first, and a random run finds it.
// want hotspot25: assertion, inside the JDK
public class LongLoops {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        Runnable work = () -> { for (int i = 0; i < 1000; i++) count++; };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        assert count == 2000;
    }
}
