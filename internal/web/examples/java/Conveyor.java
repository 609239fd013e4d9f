// A producer hands three items to a consumer, one at a time. This is correct
// in every interleaving. Now break it: write if for while, or drop a notifyAll.
public class Conveyor {
    private Integer slot;

    synchronized void put(int item) throws InterruptedException {
        while (slot != null) wait();
        slot = item;
        notifyAll();
    }

    synchronized int take() throws InterruptedException {
        while (slot == null) wait();
        int item = slot;
        slot = null;
        notifyAll();
        return item;
    }

    public static void main(String[] args) throws InterruptedException {
        Conveyor belt = new Conveyor();
        Thread producer = new Thread(() -> {
            try {
                for (int i = 1; i <= 3; i++) belt.put(i);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        producer.start();
        for (int i = 1; i <= 3; i++) {
            int item = belt.take();
            assert item == i : "the items come in order";
        }
    }
}
