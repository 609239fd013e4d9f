// Classes are initialized at first use, objects from the top down, and resources are closed in reverse.
public class Initialization {
    static int log(String text) { System.out.println(text); return text.length(); }

    interface Plain { int VALUE = log("Plain"); }
    interface WithDefault { int VALUE = log("WithDefault"); default String who() { return "default"; } }
    interface Refined extends WithDefault { default String who() { return "refined " + WithDefault.super.who(); } static int twice(int n) { return 2 * n; } }

    static class Parent {
        static final int CONSTANT = 4;
        static int counter = log("Parent static");
        int field = log("Parent field");
        String hidden = "parent";
        Parent() { this(1); log("Parent()"); }
        Parent(int n) { log("Parent(int) sees " + peek()); }
        int peek() { return -1; }
    }

    static class Child extends Parent implements Plain, Refined, WithDefault {
        static { log("Child static"); }
        final int constant = 3;
        int late = 8;
        String hidden = "child";
        { log("Child block"); }
        int peek() { return late * 10 + constant; }
    }

    static class Broken { static int value = 1 / Integer.parseInt("0"); }
    static class Cycle { static int a = Other.b + 1; }
    static class Other { static int b = Cycle.a + 10; }

    record Resource(String name, boolean fails) implements AutoCloseable {
        public void close() throws Exception {
            log("closing " + name);
            if (fails) throw new Exception(name);
        }
    }

    static class Custom extends RuntimeException {
        Custom(Throwable cause) { super(cause); }
        @Override public String getMessage() { return "custom " + super.getMessage(); }
    }

    public static void main(String[] args) {
        log("constant " + Child.CONSTANT + new Child[1].length);
        log("inherited " + Child.counter);
        Child child = new Child();
        log(child.peek() + child.hidden + ((Parent) child).hidden + child.who() + Refined.twice(Plain.VALUE));
        try { log("" + Broken.value); } catch (ExceptionInInitializerError e) { log("first " + e.getCause()); }
        try { log("" + Broken.value); } catch (NoClassDefFoundError e) { log("second " + e.getMessage()); }
        log(Cycle.a + " " + Other.b);
        Resource outer = new Resource("outer", true);
        try (outer; Resource absent = null; var inner = new Resource("inner", true)) {
            throw new Custom(new Error("deep"));
        } catch (Exception e) {
            log(e + " " + e.getSuppressed().length + " " + e.getSuppressed()[1].getMessage());
        }
        try (Resource only = new Resource("only", true)) {
            return;
        } catch (Exception e) {
            log("from close " + e.getMessage());
        }
        synchronized (child) {
            try { synchronized (child) { throw new IllegalStateException(); } } catch (IllegalStateException | Error e) { log("held " + Thread.holdsLock(child)); }
        }
        try { child.notify(); } catch (IllegalMonitorStateException e) { log("not held " + Thread.holdsLock(child)); }
    }
}
