class Promise<T> {
    private volatile T value;

    void set(T value) {
        this.value = value;
        synchronized (this) {
            notifyAll();
        }
    }

    // Waits until the value has been set.
    T get() throws InterruptedException {
        while (value == null) {
            synchronized (this) {
                wait();
            }
        }
        return value;
    }
}
