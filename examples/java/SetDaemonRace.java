import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * setDaemon() tests isAlive() and then stores the flag, under no lock. If start() comes in between, the VM
 * counts the thread by one value and uncounts it by the other. Run it with: java SetDaemonRace.java
 * A correct JVM prints "The last thread ended." and exits. After the race it hangs, or exits before that line.
 */
public class SetDaemonRace {
    public static void main(String[] args) throws InterruptedException {
        ThreadMXBean vm = ManagementFactory.getThreadMXBean();
        int daemons = vm.getDaemonThreadCount(), starts = 0;
        while (vm.getDaemonThreadCount() == daemons && starts++ < 100_000) {
            Thread t = new Thread(() -> nap(2));
            Thread flipper = new Thread(() -> {
                try {
                    for (boolean on = true; t.getState() == Thread.State.NEW; on = !on) t.setDaemon(on);
                } catch (IllegalThreadStateException started) { /* This is the proper answer once t is alive. */ }
            });
            flipper.start();
            nap(1);
            t.start();
            flipper.join();
            t.join();
            nap(2); // The VM uncounts a thread a moment after join() returns.
        }
        System.out.println("After " + starts + " starts, the VM's count of daemons is off by " + (vm.getDaemonThreadCount() - daemons) + ".");
        new Thread(() -> {
            nap(1000);
            System.out.println("The last thread ended.");
        }).start();
    }

    static void nap(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }
}
