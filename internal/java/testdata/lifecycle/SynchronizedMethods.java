// Each thread blocks at the door of a synchronized method, so it never comes to the gate inside.
// want hotspot25: progress
public class SynchronizedMethods {
    static class Account {
        int balance = 10;

        synchronized void deposit() { balance++; }

        synchronized void pay(Account other) {
            balance--;
            other.deposit();
        }
    }

    public static void main(String[] args) {
        Account a = new Account(), b = new Account();
        new Thread(() -> a.pay(b)).start();
        b.pay(a);
    }
}
