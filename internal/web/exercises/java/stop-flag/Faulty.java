class Poller extends Thread {
    private final Runnable job;
    private boolean cancelled;

    Poller(Runnable job) {
        this.job = job;
    }

    @Override
    public void run() {
        while (!cancelled) {
            job.run();
        }
    }

    void cancel() {
        cancelled = true;
    }
}
