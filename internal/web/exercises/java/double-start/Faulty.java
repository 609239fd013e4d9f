class Starter {
    private final Thread worker;

    Starter(Thread worker) {
        this.worker = worker;
    }

    // Any thread may call this, any number of times.
    void ensureStarted() {
        if (worker.getState() == Thread.State.NEW) {
            worker.start();
        }
    }
}
