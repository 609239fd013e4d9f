package java.lang;

public final class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE = 0x8000000000000000L, MAX_VALUE = 0x7fffffffffffffffL;

    private final long value;

    public Long(long value) { this.value = value; }

    public static Long valueOf(long n) { return -128 <= n && n < 128 ? Model.cached(new Long(n)) : new Long(n); }
    public static Long valueOf(String text) { return parseLong(text); }
    public static String toString(long n) { return "" + n; }
    public static int compare(long a, long b) { return a < b ? -1 : a == b ? 0 : 1; }
    public static int signum(long n) { return compare(n, 0); }
    public static long sum(long a, long b) { return a + b; }
    public static long max(long a, long b) { return Math.max(a, b); }
    public static long min(long a, long b) { return Math.min(a, b); }
    public static int hashCode(long n) { return (int) (n ^ n >>> 32); }

    public static int bitCount(long n) {
        int count = 0;
        for (; n != 0; n &= n - 1) count++;
        return count;
    }

    /** It counts below zero, where there is room for one more number. */
    public static long parseLong(String text) {
        if (text == null || text.isEmpty()) throw malformed(text);
        boolean negative = text.startsWith("-");
        String digits = negative || text.startsWith("+") ? text.substring(1) : text;
        long n = 0;
        for (char c : digits.toCharArray()) {
            if (!Character.isDigit(c) || n < (MIN_VALUE + (c - '0')) / 10) throw malformed(text);
            n = n * 10 - (c - '0');
        }
        if (digits.isEmpty() || !negative && n == MIN_VALUE) throw malformed(text);
        return negative ? n : -n;
    }

    static NumberFormatException malformed(String text) {
        return new NumberFormatException(text == null ? Model.unknown() : "For input string: \"" + text + "\"");
    }

    public int intValue() { return (int) value; }
    public long longValue() { return value; }
    public int compareTo(Long other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Long box && box.value == value; }
    public int hashCode() { return hashCode(value); }
    public String toString() { return "" + value; }
}
