public class Bank {
    static class Account {
        int balance = 10;

        synchronized void pay(Account to, int amount) {
            balance -= amount;
            synchronized (to) {
                to.balance += amount;
            }
        }
    }

    public static void main(String[] args) {
        Account ann = new Account(), bob = new Account();
        new Thread(() -> ann.pay(bob, 1), "first").start();
        new Thread(() -> bob.pay(ann, 2), "second").start();
    }
}
