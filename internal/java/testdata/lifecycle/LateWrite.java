// The write comes after the signal, and a third thread passes the signal on.
// want hotspot25: data-race
// want hotspot25 allow-races: pass
public class LateWrite {
    static volatile boolean first, second;
    static int data;

    public static void main(String[] args) {
        new Thread(() -> { first = true; data = 1; }).start();
        new Thread(() -> second = first).start();
        if (second) System.out.println(data);
    }
}
