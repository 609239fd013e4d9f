// Records, sealed types, patterns, switch expressions, text blocks and labels.
import java.util.List;

public class Patterns {
    sealed interface Shape permits Dot, Box, Pair {}
    record Dot() implements Shape {}
    record Box(int side, String label) implements Shape {
        static int made;
        Box {
            if (side < 0) throw new IllegalArgumentException("side " + side);
            label = label.trim();
            made++;
        }
        Box(int side) { this(side, " none "); }
        public int side() { return side * 10; }
    }
    record Pair<A, B>(A first, B second) implements Shape {}
    enum Level { LOW, HIGH; Level other() { return this == LOW ? HIGH : LOW; } }

    static String describe(Object o) {
        return switch (o) {
            case null -> "nothing";
            case Dot d -> "dot";
            case Box b when b.side() > 20 -> "big " + b.label();
            case Box(int side, var label) -> "box " + side + label;
            case Pair(Box(var s, String l), Integer n) -> "boxed pair " + (s + n) + l;
            case Pair<?, ?>(var a, var b) -> "pair " + a + b;
            case Integer i when i > 5 -> { int twice = i * 2; yield "int " + twice; }
            case int[] array -> "array " + array.length;
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Object o : new Object[] {null, new Dot(), new Box(3), new Box(1, " x"), new Pair<>(new Box(2), 5), new Pair<>("a", null), 6, 5, new int[2]}) {
            System.out.println(describe(o));
        }
        System.out.println(new Box(1) + " " + new Dot() + " " + new Pair<>('c', 2L) + " " + Box.made);
        System.out.println(new Box(1).equals(new Box(1)) + " " + new Box(1).equals(new Box(2)) + " " + new Box(1000).equals(new Box(1000)) + " " + new Pair<>(1, "a").hashCode());
        try { new Box(-1); } catch (IllegalArgumentException e) { System.out.println(e); }
        Object o = "text";
        if (!(o instanceof String s)) throw new Error();
        System.out.println(s.length() + " " + (o instanceof Comparable<?> c && c.equals("text")));
        for (String word : List.of("a", "b", "c", "d")) {
            switch (word) {
                case "a": System.out.print("A");
                default: System.out.print("-"); break;
                case "b": continue;
                case "c": System.out.print("C");
            }
            System.out.print("|");
        }
        long mixed = switch (Level.valueOf("HIGH").other()) { case LOW -> 1; case HIGH -> 2L; };
        char grade = 'b';
        System.out.println(mixed + switch (grade) { case 'a', 'b' -> "pass"; default -> "fail"; });
        rows:
        for (int i = 0; ; i++) {
            for (int j = 0; j < 3; j++) {
                if (j > i) continue rows;
                if (i == 3) break rows;
                block: { if (j == 1) break block; System.out.print(i + "" + j + " "); }
            }
        }
        int n = 0;
        do n += 2; while (n < 5);
        System.out.println(n + """
              two \
            lines\s
              "and" \101\u0042
            """);
    }
}
