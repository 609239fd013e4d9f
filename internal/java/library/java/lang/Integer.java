package java.lang;

public abstract class Number {
    public abstract int intValue();
    public abstract long longValue();
}

public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x80000000, MAX_VALUE = 0x7fffffff;

    private final int value;

    public Integer(int value) { this.value = value; }

    public static Integer valueOf(int n) { return -128 <= n && n < 128 ? Model.cached(new Integer(n)) : new Integer(n); }
    public static Integer valueOf(String text) { return parseInt(text); }
    public static String toString(int n) { return "" + n; }
    public static int compare(int a, int b) { return Long.compare(a, b); }
    public static int signum(int n) { return Long.compare(n, 0); }
    public static int sum(int a, int b) { return a + b; }
    public static int max(int a, int b) { return Math.max(a, b); }
    public static int min(int a, int b) { return Math.min(a, b); }
    public static int hashCode(int n) { return n; }
    public static int bitCount(int n) { return Long.bitCount(n & 0xffffffffL); }

    public static int parseInt(String text) {
        long n = Long.parseLong(text);
        if (n != (int) n) throw Long.malformed(text);
        return (int) n;
    }

    public int intValue() { return value; }
    public long longValue() { return value; }
    public int compareTo(Integer other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Integer box && box.value == value; }
    public int hashCode() { return value; }
    public String toString() { return "" + value; }
}
