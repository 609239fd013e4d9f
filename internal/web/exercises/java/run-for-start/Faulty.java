class Background {
    // Returns the thread that does the task.
    static Thread launch(Runnable task) {
        Thread thread = new Thread(task, "background");
        thread.run();
        return thread;
    }
}
