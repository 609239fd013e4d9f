class Test {
    static volatile int changes;

    public static void main(String[] args) throws Exception {
        Ledger ledger = new Ledger();
        Thread other = new Thread(() -> ledger.apply(() -> changes++));
        other.start();
        try {
            ledger.apply(() -> {
                changes++;
                throw new IllegalStateException("overdrawn");
            });
            assert false : "the caller must get the exception";
        } catch (IllegalStateException expected) {
            other.join();
        }
        assert changes == 2 : "each change must run once, and on its own";
    }
}
