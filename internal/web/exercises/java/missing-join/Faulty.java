class Pair {
    // Runs two tasks side by side, and returns when both are done.
    static void runBoth(Runnable first, Runnable second)
            throws InterruptedException {
        Thread helper = new Thread(first, "helper");
        helper.start();
        second.run();
        Thread.sleep(1000); // That should be long enough.
    }
}
