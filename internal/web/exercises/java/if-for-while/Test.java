class Test {
    static String ann, bob;

    public static void main(String[] args) throws Exception {
        Mailbox<String> box = new Mailbox<>();
        Thread first = new Thread(() -> ann = read(box), "Ann");
        Thread second = new Thread(() -> bob = read(box), "Bob");
        first.start();
        second.start();
        box.put("A");
        box.put("B");
        first.join();
        second.join();
        assert "AB".equals(ann + bob) || "BA".equals(ann + bob)
            : "each must get one letter, and not " + ann + " and " + bob;
    }

    static String read(Mailbox<String> box) {
        try {
            return box.take();
        } catch (InterruptedException e) {
            return "an interrupt";
        }
    }
}
