class Account {
    int balance = 100;
}

class Customer {
    private final Account checking = new Account();
    private final Account savings = new Account();

    void save(int amount) { move(checking, savings, amount); }

    void unsave(int amount) { move(savings, checking, amount); }

    private void move(Account from, Account to, int amount) {
        synchronized (from) {
            synchronized (to) {
                from.balance -= amount;
                to.balance += amount;
            }
        }
    }

    int[] balances() {
        synchronized (checking) {
            synchronized (savings) {
                return new int[] {checking.balance, savings.balance};
            }
        }
    }
}
