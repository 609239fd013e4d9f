class Service {
    private Thread worker;
    private boolean stopped;

    synchronized void start(Runnable job) {
        worker = new Thread(() -> {
            while (!isStopped()) {
                job.run();
            }
        }, "worker");
        worker.start();
    }

    private synchronized boolean isStopped() {
        return stopped;
    }

    // Once this has returned, the job is over for good.
    synchronized void stop() throws InterruptedException {
        stopped = true;
        worker.join();
    }
}
