class Test {
    static volatile Thread worker;
    static volatile int rounds;
    static volatile boolean over;

    public static void main(String[] args) throws Exception {
        Thread caller = Thread.currentThread();
        Service service = new Service();
        service.start(() -> {
            worker = Thread.currentThread();
            assert worker != caller : "the job needs a thread of its own";
            if (rounds < 2) rounds++;
            assert !over : "the job must not run once stop() has returned";
        });
        while (rounds < 2) { } // The job must be repeated.
        assert worker.isAlive() : "it must work until it is stopped";
        service.stop();
        over = true;
        worker.join();
    }
}
