class Test {
    public static void main(String[] args) throws Exception {
        Customer customer = new Customer();
        assert customer.balances()[0] == 100 : "nothing has moved yet";

        Thread saver = new Thread(() -> customer.save(30));
        Thread spender = new Thread(() -> customer.unsave(10));
        saver.start();
        spender.start();
        int[] seen = customer.balances();
        assert seen[0] + seen[1] == 200 : "money must never be in mid-air";
        saver.join();
        spender.join();
        seen = customer.balances();
        assert seen[0] == 80 && seen[1] == 120 : "each move must be made";
    }
}
