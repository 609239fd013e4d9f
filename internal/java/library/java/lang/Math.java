package java.lang;

public final class Math {
    public static int max(int a, int b) { return a > b ? a : b; }
    public static long max(long a, long b) { return a > b ? a : b; }
    public static int min(int a, int b) { return a < b ? a : b; }
    public static long min(long a, long b) { return a < b ? a : b; }
    public static int abs(int n) { return n < 0 ? -n : n; }
    public static long abs(long n) { return n < 0 ? -n : n; }

    public static int floorDiv(int a, int b) { return (int) floorDiv((long) a, b); }
    public static long floorDiv(long a, long b) { return a / b - (a % b != 0 && a < 0 != b < 0 ? 1 : 0); }
    public static int ceilDiv(int a, int b) { return (int) ceilDiv((long) a, b); }
    public static long ceilDiv(long a, long b) { return a / b + (a % b != 0 && a < 0 == b < 0 ? 1 : 0); }
    public static int floorMod(int a, int b) { return a - floorDiv(a, b) * b; }
    public static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }
    public static long floorMod(long a, long b) { return a - floorDiv(a, b) * b; }
    public static int ceilMod(int a, int b) { return a - ceilDiv(a, b) * b; }
    public static int ceilMod(long a, int b) { return (int) ceilMod(a, (long) b); }
    public static long ceilMod(long a, long b) { return a - ceilDiv(a, b) * b; }
    public static int clamp(long n, int least, int most) { return (int) clamp(n, (long) least, most); }

    public static long clamp(long n, long least, long most) {
        if (least > most) throw new IllegalArgumentException(least + " > " + most);
        return min(most, max(n, least));
    }

    public static int addExact(int a, int b) { return toIntExact((long) a + b); }
    public static int subtractExact(int a, int b) { return toIntExact((long) a - b); }
    public static int multiplyExact(int a, int b) { return toIntExact((long) a * b); }
    public static int incrementExact(int n) { return addExact(n, 1); }
    public static int decrementExact(int n) { return subtractExact(n, 1); }
    public static int negateExact(int n) { return subtractExact(0, n); }

    public static long addExact(long a, long b) { return exact(a + b, a + b < a == b < 0); }
    public static long subtractExact(long a, long b) { return exact(a - b, a - b < a == b > 0); }
    public static long multiplyExact(long a, long b) { return exact(a * b, b == 0 || a * b / b == a && (a != Long.MIN_VALUE || b != -1)); }
    public static long incrementExact(long n) { return addExact(n, 1); }
    public static long decrementExact(long n) { return subtractExact(n, 1); }
    public static long negateExact(long n) { return subtractExact(0, n); }

    public static int toIntExact(long n) {
        if (n != (int) n) throw new ArithmeticException("integer overflow");
        return (int) n;
    }

    private static long exact(long n, boolean fits) {
        if (!fits) throw new ArithmeticException("long overflow");
        return n;
    }
}
