// Surely a thread that is alive has left the state NEW? Inside the VM,
// start() is many steps, and another thread can look between two of them.
public class AliveButNew {
    public static void main(String[] args) {
        Thread worker = new Thread(() -> { });
        Thread starter = new Thread(() -> worker.start());
        starter.start();
        if (worker.isAlive()) {
            assert worker.getState() != Thread.State.NEW : "alive, but NEW";
        }
    }
}
