package java.util.concurrent;

public class CountDownLatch {
    private int count;

    public CountDownLatch(int count) {
        if (count < 0) throw new IllegalArgumentException("count < 0");
        this.count = count;
    }

    public void await() throws InterruptedException { awaitZero(Waits.FOREVER); }
    public boolean await(long timeout, TimeUnit unit) throws InterruptedException { return awaitZero(Waits.time(timeout, unit)); }

    private boolean awaitZero(int time) throws InterruptedException {
        Model.step();
        Waits.enter();
        return Waits.await(() -> count == 0, time);
    }

    public void countDown() {
        Model.step();
        if (count > 0) count--;
    }

    public long getCount() {
        Model.step();
        return count;
    }
}
