// A final field is no safer than another if the constructor starts a thread before it is set.
// want hotspot25: data-race
public class EscapingThis {
    final int limit;

    EscapingThis() {
        new Thread(this::work).start();
        limit = 3;
    }

    void work() { System.out.println(limit); }

    public static void main(String[] args) { new EscapingThis(); }
}
