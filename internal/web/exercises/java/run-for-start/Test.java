class Test {
    static volatile boolean returned, done;

    public static void main(String[] args) throws Exception {
        Thread caller = Thread.currentThread();
        Thread thread = Background.launch(() -> {
            assert Thread.currentThread() != caller
                : "the task must not run on the caller's thread";
            while (!returned) { } // launch() must not wait for the task.
            done = true;
        });
        returned = true;
        thread.join();
        assert done : "the task must be done once its thread has ended";
    }
}
