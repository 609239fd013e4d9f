// The new thread cannot run the lambda until main has initialized its class, and main waits for that thread.
// want hotspot25: progress, inside the JDK
public class InitializerWaits {
    static {
        Thread helper = new Thread(() -> {});
        helper.start();
        try {
            helper.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {}
}
