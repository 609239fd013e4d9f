class Test {
    static volatile int rounds;

    public static void main(String[] args) throws Exception {
        Poller poller = new Poller(() -> rounds = Math.min(rounds + 1, 2));
        poller.start();
        while (rounds < 2) {
            assert poller.isAlive() : "it must work until it is cancelled";
        }
        poller.cancel();
        poller.join();
    }
}
