package java.lang;

public final class Character implements Comparable<Character> {
    public static final char MIN_VALUE = 0, MAX_VALUE = 0xffff;

    private final char value;

    public Character(char value) { this.value = value; }

    public static Character valueOf(char c) { return c < 128 ? Model.cached(new Character(c)) : new Character(c); }
    public static String toString(char c) { return "" + c; }
    public static int compare(char a, char b) { return a - b; }
    public static boolean isDigit(char c) { return '0' <= ascii(c) && c <= '9'; }
    public static boolean isUpperCase(char c) { return toLowerCase(c) != c; }
    public static boolean isLowerCase(char c) { return toUpperCase(c) != c; }
    public static boolean isLetter(char c) { return isUpperCase(c) || isLowerCase(c); }
    public static char toUpperCase(char c) { return shift(c, 'a', 'A'); }
    public static char toLowerCase(char c) { return shift(c, 'A', 'a'); }

    static char shift(char c, char from, char to) { return from <= ascii(c) && c < from + 26 ? (char) (c - from + to) : c; }

    private static char ascii(char c) {
        if (c > 127) Model.refuse("the kind or the case of a character beyond ASCII is outside the subset; use ASCII");
        return c;
    }

    public char charValue() { return value; }
    public int compareTo(Character other) { return value - other.value; }
    public boolean equals(Object other) { return other instanceof Character box && box.value == value; }
    public int hashCode() { return value; }
    public String toString() { return "" + value; }
}
