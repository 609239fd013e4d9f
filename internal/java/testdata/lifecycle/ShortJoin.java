// A timed join may expire, however long its time is.
// want hotspot25: assertion, needs timeout
// want hotspot25 idle: pass
// want hotspot25 never: pass
public class ShortJoin {
    static volatile boolean done;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> done = true);
        worker.start();
        worker.join(60_000);
        assert done;
    }
}
