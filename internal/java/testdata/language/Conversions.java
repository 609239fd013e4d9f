// Boxing, casts, chars, longs, shifts, compound assignments and the identity of boxes and strings.
import java.util.*;

public class Conversions {
    static final String CONSTANT = "a" + 1;
    static String which(Object... all) { return "objects" + (all == null ? null : all.length); }
    static String which(int a, int b) { return "ints"; }
    static String which(String first, long... rest) { return "longs" + rest.length; }
    static <T extends Comparable<T>> T larger(T a, T b) { return a.compareTo(b) > 0 ? a : b; }
    static <T> T unchecked(Object o) { return (T) o; }
    static int calls;
    static int[] cells() { calls++; return store; }
    static int[] store = {1, 2};

    public static void main(String[] args) {
        Integer a = 127, b = 127, c = 128, d = 128, none = null;
        System.out.println((a == b) + " " + (c == d) + " " + c.equals(d) + " " + (c == 128) + " " + (c <= d) + " " + Long.valueOf(1).equals(1));
        String one = "a", built = one + 1;
        System.out.println((CONSTANT == "a1") + " " + (built == "a1") + " " + built.equals(CONSTANT) + " " + (new String(one) == one));
        char ch = 'a';
        ch += 1;
        ch++;
        Character boxed = 65;
        boxed++;
        System.out.println(ch + " " + (ch + 1) + " " + (char) (ch + 1) + " " + boxed + (int) (char) -1 + (true ? ch : 0) + (true ? ch : a) + ('a' + 'b' + "c" + 'd'));
        int i = 1;
        i += 1L << 33 | 3;
        long big = Integer.MAX_VALUE;
        big++;
        System.out.println(i + " " + big + " " + (int) big + " " + (1 << 35) + " " + (1L << 35) + " " + (-8 >> 1) + " " + (-8 >>> 28) + " " + (-8L >>> 60) + " " + (1 << -1L));
        System.out.println(Long.MIN_VALUE / -1 + " " + -9223372036854775808L % -1 + " " + 0xFFFFFFFFL + " " + Math.floorMod(-7, 3) + " " + Math.abs(Integer.MIN_VALUE) + " " + Math.max(1, 2L));
        try { i = true ? none : 0; } catch (NullPointerException e) { System.out.println("unboxed null"); }
        Object mixed = true ? a : (Object) 2L, promoted = true ? a : Long.valueOf(2), kept = false ? 0 : null;
        System.out.println((mixed instanceof Integer) + " " + (promoted instanceof Long) + " " + kept);
        System.out.println(which() + which(1) + which(1, 2) + which(1, 2, 3) + which((Object[]) null) + which(new String[] {"a", "b"}) + which(new int[2]));
        System.out.println(larger(3, 4) + larger("a", "b").length() + "" + Conversions.<Long>larger(1L, 0L));
        Object anything = unchecked("fine");
        try { Integer wrong = unchecked("text"); } catch (ClassCastException e) { System.out.println("cast " + anything); }
        try { Object[] objects = new String[1]; objects[0] = 1; } catch (ArrayStoreException e) { System.out.println("store"); }
        try { store[2]++; } catch (IndexOutOfBoundsException e) { System.out.println(e.getMessage()); }
        try { Math.addExact(Long.MAX_VALUE, 1); } catch (ArithmeticException e) { System.out.println(e); }
        try { System.out.println(new int[-1].length); } catch (RuntimeException e) { System.out.println(e.getClass().getSimpleName()); }
        cells()[1] <<= 2;
        cells()[0]--;
        String s = null;
        s += null;
        s += 1 + 2;
        System.out.println(calls + Arrays.toString(store) + s + (int) (Object) 5 + (long) a);
        List<Integer> list = new ArrayList<>(List.of(5, 6, 1));
        list.remove(1);
        list.remove(Integer.valueOf(5));
        int[][] ragged = {{1}, {}, null}, copy = ragged.clone();
        copy[0][0] = 9;
        boolean flag = true;
        flag ^= true;
        flag |= !flag;
        System.out.printf("%s %d|%3d|%-4s|%05d|%b %c%%%n", list, ragged[0][0], 7, "ab", -42, flag, ch);
        System.out.println(String.join("-", "x", "y").toUpperCase().repeat(2).substring(1).indexOf('X') + " " + "héllo😀".length() + " " + "ab".hashCode());
    }
}
