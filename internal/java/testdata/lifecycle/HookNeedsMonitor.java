// System.exit waits for a hook, which needs the monitor that the caller holds. The hook blocks before it has passed any gate.
// want hotspot25: progress
public class HookNeedsMonitor {
    final Thread hook = new Thread() {
        @Override public void run() { close(); }
    };

    synchronized void close() {}

    synchronized void fail() { System.exit(1); }

    public static void main(String[] args) {
        HookNeedsMonitor server = new HookNeedsMonitor();
        Runtime.getRuntime().addShutdownHook(server.hook);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        server.fail();
    }
}
