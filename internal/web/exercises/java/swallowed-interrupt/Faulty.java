interface Inbox {
    // Waits for the next job.
    Runnable take() throws InterruptedException;
}

class Worker implements Runnable {
    private final Inbox inbox;

    Worker(Inbox inbox) {
        this.inbox = inbox;
    }

    @Override
    public void run() {
        while (!Thread.currentThread().isInterrupted()) {
            try {
                inbox.take().run();
            } catch (InterruptedException e) {
                System.out.println("interrupted");
            }
        }
    }
}
