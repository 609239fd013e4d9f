/** Prints the JDK's version, and how many empty threads it constructs, starts and joins in a second. */
public class StartJoin {
    static double rate() throws InterruptedException {
        long start = System.nanoTime(), threads = 0;
        for (; System.nanoTime() - start < 2e9; threads++) {
            Thread t = new Thread();
            t.start();
            t.join();
        }
        return threads * 1e9 / (System.nanoTime() - start);
    }

    public static void main(String[] args) throws InterruptedException {
        rate(); // warms up the compiler
        System.out.println(System.getProperty("java.version") + " " + rate());
    }
}
