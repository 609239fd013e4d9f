import java.util.*;

class Mailbox<T> {
    private final Queue<T> letters = new ArrayDeque<>();

    synchronized void put(T letter) {
        letters.add(letter);
        notifyAll();
    }

    // Waits for a letter, if there is none yet.
    synchronized T take() throws InterruptedException {
        if (letters.isEmpty()) {
            wait();
        }
        return letters.remove();
    }
}
