public class Calls {
    static class Node {
        int value;

        Node(int value) { this.value = value; }

        synchronized int share(int among) {
            return value / among;
        }
    }

    public static void main(String[] args) {
        Node node = new Node(1);
        node = new Node(6);
        for (int i = 2; i < 3; i++) {
            int part = node.share(i);
        }
        int none = 0;
        Runnable last = () -> new Node(2).share(none);
        try {
            last.run();
        } catch (IllegalStateException e) {
            System.out.println("never");
        }
    }
}
