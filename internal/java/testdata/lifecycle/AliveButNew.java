// A thread that is being started is alive before its state has left NEW.
// want hotspot25: assertion, inside the JDK
// want jamvm-openjdk: pass
public class AliveButNew {
    public static void main(String[] args) {
        Thread worker = new Thread(() -> {}, "worker");
        new Thread(worker::start, "starter").start();
        if (worker.isAlive()) {
            assert worker.getState() != Thread.State.NEW;
        }
    }
}
