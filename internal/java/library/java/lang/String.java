package java.lang;

public final class String implements CharSequence, Comparable<String> {
    /** Is the machine's number for the text. */
    private int text;

    public String() { this(""); }
    public String(String other) { text = other.text; }

    public String(char[] chars) {
        String all = "";
        for (char c : chars.clone()) all += c;
        text = all.text;
    }

    public static String valueOf(Object value) { return value == null ? "null" : value.toString(); }
    public static String valueOf(boolean value) { return value ? "true" : "false"; }
    public static String valueOf(char value) { return Model.ofChar(value); }
    public static String valueOf(long value) { return Model.ofNumber(value); }
    public static String valueOf(char[] chars) { return new String(chars); }
    public static String format(String format, Object... args) { return Formatting.format(format, args); }
    public String formatted(Object... args) { return format(this, args); }
    public static String join(CharSequence separator, CharSequence... items) { return join(separator, List.of(items)); }

    public static String join(CharSequence separator, Iterable<? extends CharSequence> items) {
        String all = null;
        for (Object item : items) all = all == null ? "" + item : all + separator + item;
        return all == null ? "" : all;
    }

    public String toString() { return this; }
    public int length() { return Model.textLength(this); }
    public boolean isEmpty() { return length() == 0; }
    public boolean equals(Object other) { return other instanceof String string && Model.sameText(this, string); }
    public String concat(String other) { return other.isEmpty() ? this : this + other; }
    public boolean contains(CharSequence part) { return indexOf(part.toString()) >= 0; }
    public boolean startsWith(String prefix) { return has(prefix, 0); }
    public boolean endsWith(String suffix) { return has(suffix, length() - suffix.length()); }
    public int indexOf(char c) { return indexOf("" + c); }
    public int indexOf(String part) { return indexOf(part, 0); }
    public int lastIndexOf(char c) { return lastIndexOf("" + c); }
    public String substring(int from) { return substring(from, length()); }
    public String toUpperCase() { return shift('a', 'A'); }
    public String toLowerCase() { return shift('A', 'a'); }
    public boolean equalsIgnoreCase(String other) { return other != null && toLowerCase().equals(other.toLowerCase()); }

    private boolean has(String part, int at) { return at >= 0 && at + part.length() <= length() && Model.slice(this, at, at + part.length()).equals(part); }

    public int indexOf(String part, int from) {
        for (int i = Math.min(Math.max(from, 0), length()); i <= length(); i++) if (has(part, i)) return i;
        return -1;
    }

    public int lastIndexOf(String part) {
        for (int i = length(); i >= 0; i--) if (has(part, i)) return i;
        return -1;
    }

    public char charAt(int index) {
        if (index < 0 || index >= length()) throw new StringIndexOutOfBoundsException(Model.unknown());
        return Model.charAt(this, index);
    }

    public String substring(int from, int to) {
        if (from < 0 || from > to || to > length()) throw new StringIndexOutOfBoundsException(Model.unknown());
        return to - from == length() ? this : Model.slice(this, from, to);
    }

    public char[] toCharArray() {
        char[] chars = new char[length()];
        for (int i = 0; i < chars.length; i++) chars[i] = charAt(i);
        return chars;
    }

    public String trim() {
        int from = 0, to = length();
        while (from < to && charAt(from) <= ' ') from++;
        while (from < to && charAt(to - 1) <= ' ') to--;
        return substring(from, to);
    }

    public String replace(CharSequence target, CharSequence replacement) {
        String old = target.toString(), all = old.isEmpty() ? replacement.toString() : "";
        for (int i = 0; i < length(); i += has(old, i) ? Math.max(1, old.length()) : 1) {
            all += old.isEmpty() ? charAt(i) + replacement.toString() : has(old, i) ? replacement : charAt(i);
        }
        return all;
    }

    public String repeat(int times) {
        if (times < 0) throw new IllegalArgumentException(Model.unknown());
        String all = "";
        for (int i = 0; i < times && !isEmpty(); i++) all += this;
        return all;
    }

    private String shift(char from, char to) {
        String all = "";
        for (char c : toCharArray()) all += Character.shift(c, from, to);
        return equals(all) ? this : all;
    }

    public int compareTo(String other) {
        for (int i = 0; i < length() && i < other.length(); i++) if (charAt(i) != other.charAt(i)) return charAt(i) - other.charAt(i);
        return length() - other.length();
    }

    public int hashCode() {
        int hash = 0;
        for (char c : toCharArray()) hash = 31 * hash + c;
        return hash;
    }
}
