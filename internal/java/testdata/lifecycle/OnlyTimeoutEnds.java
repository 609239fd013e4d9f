// Nothing but its timeout ends this wait.
// want hotspot25: pass
// want hotspot25 idle: pass
// want hotspot25 never: progress, inside the JDK
import java.util.concurrent.*;

public class OnlyTimeoutEnds {
    public static void main(String[] args) throws InterruptedException {
        assert new LinkedBlockingQueue<String>().poll(1, TimeUnit.MILLISECONDS) == null;
    }
}
