class Counter {
    private int count;

    void increment() {
        count++;
    }

    int get() {
        return count;
    }
}
