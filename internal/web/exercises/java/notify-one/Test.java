class Test {
    static volatile boolean opening;

    public static void main(String[] args) throws Exception {
        Gate gate = new Gate();
        for (int i = 1; i <= 3; i++) {
            new Thread(() -> visit(gate), "guest" + i).start();
        }
        opening = true;
        gate.open();
    }

    static void visit(Gate gate) {
        try {
            gate.pass();
            assert opening : "nobody may pass before the gate opens";
        } catch (InterruptedException e) {
            assert false : "a guest must pass, and not be interrupted";
        }
    }
}
