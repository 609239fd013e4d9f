class Test {
    static final Object answer = new Object();

    public static void main(String[] args) throws Exception {
        Promise<Object> promise = new Promise<>();
        new Thread(() -> ask(promise), "Ann").start();
        new Thread(() -> ask(promise), "Bob").start();
        promise.set(answer);
    }

    static void ask(Promise<Object> promise) {
        try {
            assert promise.get() == answer : "get() must wait for the value";
        } catch (Exception e) {
            assert false : "get() must return, and not throw";
        }
    }
}
