class Gate {
    private boolean open;

    // Waits until the gate is open.
    synchronized void pass() throws InterruptedException {
        while (!open) {
            wait();
        }
    }

    synchronized void open() {
        open = true;
        notify();
    }
}
