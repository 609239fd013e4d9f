import java.util.*;
import java.util.concurrent.*;
import org.slf4j.Logger;

public class Outside {
    static Logger log = (Logger) null; // error: org.slf4j.Logger is outside the subset; print with System.out
    static Map<String, Integer> unused;

    static int fact(int n) { return n == 0 ? 1 : n * fact(n - 1); } // error: recursion is outside the subset
    static void pick(double d) {} // error: double is outside the subset
    static void pick(Object o) {}
    static void reached() { byte b = 1; } // error: byte is outside the subset; use int

    static class Mine extends ArrayList<String> {} // error: a subclass of ArrayList is outside the subset
    static class Job extends TimerTask { public void run() { cancel(); } } // error: TimerTask is outside the subset

    public static void main(String[] args) throws Exception {
        Map<String, Integer> map = // error: Map is outside the subset; use fields
            new HashMap<>(); // error: HashMap is outside the subset
        map.forEach((key, value) -> reached());
        Thread.sleep(new Random().nextInt(5)); // error: Random is outside the subset; use a fixed value
        long now = System.currentTimeMillis(); // error: System.currentTimeMillis is outside the subset; there is no clock
        Thread.currentThread().stop(); // error: Thread.stop is outside the subset; ask that in a .threads scenario
        Executors.newCachedThreadPool(); // error: use Executors.newFixedThreadPool
        java.nio.file.Paths.get("x"); // error: java.nio.file.Paths is outside the subset
        "a,b".split(","); // error: String.split
        int half = (int) 0.5; // error: a floating-point number is outside the subset
        pick(fact(3));
        new Mine();
        new Job();
    }
}
