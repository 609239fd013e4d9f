// The VM does not wait for a virtual thread.
// want hotspot25: assertion
public class VirtualIsDaemon {
    static volatile boolean saved;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> { assert saved; }));
        Thread.startVirtualThread(() -> saved = true);
    }
}
