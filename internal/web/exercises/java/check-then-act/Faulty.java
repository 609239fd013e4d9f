import java.util.concurrent.atomic.*;

class BoxOffice {
    private final AtomicInteger seats;

    BoxOffice(int seats) {
        this.seats = new AtomicInteger(seats);
    }

    // Sells a seat, unless there is none left.
    boolean sell() {
        if (seats.get() > 0) {
            seats.decrementAndGet();
            return true;
        }
        return false;
    }
}
