class Test {
    static volatile boolean firstBegun, secondBegun, firstDone, secondDone;

    public static void main(String[] args) throws Exception {
        // Each task waits for the other to begin, so they must overlap.
        Pair.runBoth(() -> {
            firstBegun = true;
            while (!secondBegun) { }
            firstDone = true;
        }, () -> {
            secondBegun = true;
            while (!firstBegun) { }
            secondDone = true;
        });
        assert firstDone && secondDone : "both tasks must be done by now";
    }
}
