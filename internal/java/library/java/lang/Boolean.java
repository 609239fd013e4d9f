package java.lang;

public final class Boolean implements Comparable<Boolean> {
    public static final Boolean TRUE = valueOf(true), FALSE = valueOf(false);

    private final boolean value;

    public Boolean(boolean value) { this.value = value; }

    public static Boolean valueOf(boolean value) { return Model.cached(new Boolean(value)); }
    public static boolean parseBoolean(String text) { return "true".equalsIgnoreCase(text); }
    public static String toString(boolean value) { return "" + value; }
    public static int compare(boolean a, boolean b) { return a == b ? 0 : a ? 1 : -1; }

    public boolean booleanValue() { return value; }
    public int compareTo(Boolean other) { return compare(value, other.value); }
    public boolean equals(Object other) { return other instanceof Boolean box && box.value == value; }
    public int hashCode() { return value ? 1231 : 1237; }
    public String toString() { return "" + value; }
}
