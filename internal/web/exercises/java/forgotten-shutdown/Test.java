class Test {
    static volatile Thread one, two;

    public static void main(String[] args) throws Exception {
        Batch.runAll(
            () -> one = Thread.currentThread(),
            () -> two = Thread.currentThread());
        assert one != null && two != null : "both tasks must be done by now";
        assert one != Thread.currentThread() && two != Thread.currentThread()
            : "the tasks must not run on the caller's thread";
        one.join(); // No thread may be left behind.
        two.join();
    }
}
