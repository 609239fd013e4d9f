class Test {
    static volatile Thread ranOn;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> ranOn = Thread.currentThread());
        Starter starter = new Starter(worker);
        assert worker.getState() == Thread.State.NEW
            : "the worker must not start before it is needed";

        Thread other = new Thread(() -> starter.ensureStarted());
        other.start();
        starter.ensureStarted();
        other.join();
        worker.join();
        assert ranOn == worker : "the worker must have been started";
    }
}
