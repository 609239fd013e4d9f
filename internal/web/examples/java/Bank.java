// Alice and Bob pay each other at the same moment. This nearly always works.
// Check it, to find the one order of events in which it does not.
public class Bank {
    static class Account {
        int balance = 100;
    }

    static void transfer(Account from, Account to, int amount) {
        synchronized (from) {
            synchronized (to) {
                from.balance -= amount;
                to.balance += amount;
            }
        }
    }

    public static void main(String[] args) {
        Account alice = new Account();
        Account bob = new Account();
        new Thread(() -> transfer(alice, bob, 10), "Alice").start();
        new Thread(() -> transfer(bob, alice, 20), "Bob").start();
    }
}
