class Test {
    static volatile int done;

    public static void main(String[] args) throws Exception {
        var jobs = new java.util.concurrent.LinkedBlockingQueue<Runnable>();
        Thread worker = new Thread(new Worker(() -> jobs.take()));
        worker.start();
        jobs.put(() -> done++);
        jobs.put(() -> done++);
        do {
            assert worker.isAlive() : "it must work until it is interrupted";
        } while (done < 2);
        worker.interrupt();
        worker.join();
    }
}
