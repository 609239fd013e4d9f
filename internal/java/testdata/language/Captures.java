// Inner, local and anonymous classes and lambdas see the variables and the instances around them.
import java.util.*;
import java.util.function.*;

public class Captures {
    int x = 1;
    static int shared = 7;
    private String name = "outer";

    class Inner {
        int x = 2;
        class Deeper {
            int sum() { return x + Inner.this.x + Captures.this.x + shared; }
        }
    }

    class Derived extends Inner {
        Derived() { x += 10; }
        int both() { return x + Captures.this.x; }
    }

    static class Outside extends Inner {
        Outside(Captures c) { c.super(); }
    }

    abstract static class Base {
        Base() { System.out.println("base sees " + describe()); }
        abstract String describe();
    }

    // The model of Thread has members with these names too, which must stay hidden.
    void failed() { System.out.print(""); }

    void run(int param) {
        int local = param * 2;
        class Local {
            int get() { return local + x; }
            Local twin() { return new Local(); }
        }
        class Sub extends Local {
            int get() { return super.get() + param; }
        }
        Supplier<Supplier<Integer>> nested = () -> () -> new Sub().get() + new Local().twin().get();
        System.out.println(nested.get().get());
        Base b = new Base() {
            int field = 5;
            { field++; }
            String describe() {
                Supplier<String> s = () -> new Object() { public String toString() { return name + local + field; } }.toString();
                return s.get();
            }
        };
        System.out.println(b.describe());
        new Thread() { public void run() { System.out.println(name); failed(); } }.run();
        var counter = new Object() { int n; int next() { return ++n; } };
        counter.next();
        System.out.println(counter.next() + counter.n);
    }

    public static void main(String... args) {
        Captures c = new Captures();
        System.out.println(c.new Inner().new Deeper().sum() + " " + c.new Derived().both() + " " + new Outside(c).x + " " + args.length);
        c.run(4);
        List<Runnable> all = new ArrayList<>();
        for (int i : new int[] {1, 2}) all.add(() -> System.out.println("captured " + i));
        all.forEach(Runnable::run);
        Function<Integer, Function<Integer, Integer>> add = a -> b -> a + b;
        System.out.println(add.apply(3).andThen(n -> "=" + n * 2).apply(4).length());
        IntFunction<int[]> arrays = int[]::new;
        Supplier<List<String>> lists = ArrayList::new;
        BiFunction<String, Integer, Character> at = String::charAt;
        Function<String, Integer> parse = Integer::parseInt;
        Function<Object, String> text = String::valueOf;
        System.out.println(arrays.apply(3).length + " " + lists.get() + at.apply("abc", 1) + (parse.apply("-12") + 1) + text.apply(null));
        StringBuilder first = new StringBuilder("a");
        Supplier<String> bound = first::toString;
        first = null;
        System.out.println(bound.get());
        try { bound = first::toString; } catch (NullPointerException e) { System.out.println("null receiver"); }
    }
}
