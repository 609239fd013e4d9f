class Test {
    static volatile int rounds;

    public static void main(String[] args) throws Exception {
        Poller poller = new Poller(() -> {
            if (rounds < 2) rounds++;
        });
        poller.start();
        do {
            assert poller.isAlive() : "it must work until it is cancelled";
        } while (rounds < 2);
        poller.cancel();
        poller.join();
    }
}
