class Test {
    static int soldByOther;

    public static void main(String[] args) throws Exception {
        for (int seats = 1; seats <= 3; seats++) {
            BoxOffice office = new BoxOffice(seats);
            Thread other = new Thread(() -> soldByOther = buyTwo(office));
            other.start();
            int sold = buyTwo(office);
            other.join();
            sold += soldByOther;
            assert sold == seats : "it sold " + sold + " seats of " + seats;
        }
    }

    static int buyTwo(BoxOffice office) {
        return (office.sell() ? 1 : 0) + (office.sell() ? 1 : 0);
    }
}
