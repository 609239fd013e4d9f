class Test {
    public static void main(String[] args) throws Exception {
        Counter visits = new Counter();
        visits.increment();
        assert visits.get() == 1 : "the first visit must count as 1";

        Thread other = new Thread(() -> visits.increment());
        other.start();
        visits.increment();
        visits.increment();
        assert visits.get() > 1 : "the count must go up";
        other.join();
        assert visits.get() == 4 : "4 visits were counted as " + visits.get();
    }
}
