// The pool's worker is no daemon, so the VM never exits.
// want hotspot25: progress
import java.util.concurrent.*;

public class ForgottenShutdown {
    public static void main(String[] args) throws Exception {
        Executors.newFixedThreadPool(2).submit(() -> 1).get();
    }
}
