class Test {
    static volatile Object made;

    public static void main(String[] args) throws Exception {
        Lazy<Object> lazy = new Lazy<>(() -> {
            assert made == null : "the value must be made only once";
            return made = new Object();
        });
        assert made == null : "it must not be made before it is asked for";

        Runnable user = () -> {
            Object value = lazy.get();
            assert value != null && value == made : "all must get that value";
        };
        new Thread(user, "other").start();
        user.run();
    }
}
