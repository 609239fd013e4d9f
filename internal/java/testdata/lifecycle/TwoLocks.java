// Each access is under a lock, but not under the same one.
// want hotspot25: data-race
import java.util.*;

public class TwoLocks {
    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            new Thread(() -> {
                synchronized (new Object()) {
                    list.add(1);
                }
            }).start();
        }
    }
}
