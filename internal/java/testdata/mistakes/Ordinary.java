public class Ordinary {
    int field;
    class Inner {}
    static class Lazy implements Runnable {} // error: Lazy is not abstract and does not override abstract method run() in Runnable
    static class Undying extends Thread { public boolean isAlive() { return true; } } // error: cannot override isAlive() in Thread, which is final
    static void take(int n) {}

    public static void main(String[] args) {
        new Undying();
        int count = 0;
        cuont++; // error: cannot find symbol: variable cuont; did you mean "count"?
        Thred t = null; // error: cannot find symbol: class Thred; did you mean "Thread"?
        List<String> list = null; // error: add import java.util.List
        new Thread().strat(); // error: did you mean "start"?
        tkae(1); // error: cannot find symbol: method tkae in Ordinary; did you mean "take"?
        take("one"); // error: the call take(String) fits none of: (int)
        Thread.sleep(1); // error: unreported exception InterruptedException; must be caught or declared to be thrown
        new Thread(() -> System.out.println(count)); // error: must be final or effectively final: count
        count++;
        field = 1; // error: non-static variable field cannot be referenced from a static context
        new Inner(); // error: make the class Inner static
        new Lazy();
        int small = 1L; // error: possible lossy conversion from long to int
        String text = 1; // error: incompatible types: int cannot be converted to String
        int count = 1; // error: variable count is already defined
        final int fixed = 1;
        fixed = 2; // error: cannot assign a value to final variable fixed
        boolean b = 1 + true; // error: bad operand types for binary operator '+'
        synchronized (small) {} // error: synchronized needs an object
        break; // error: break outside of the loop or switch
    }
}
