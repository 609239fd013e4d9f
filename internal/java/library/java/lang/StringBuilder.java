package java.lang;

/** It is not thread-safe, so its field can race. */
public final class StringBuilder implements CharSequence {
    private String text = "";

    public StringBuilder() {}
    public StringBuilder(int capacity) { if (capacity < 0) Model.badSize(capacity); }
    public StringBuilder(String first) { text = Objects.requireNonNull(first); }

    public StringBuilder append(String more) { text += more; return this; }
    public StringBuilder append(Object value) { return append("" + value); }
    public StringBuilder append(boolean value) { return append("" + value); }
    public StringBuilder append(char value) { return append("" + value); }
    public StringBuilder append(long value) { return append("" + value); }
    public StringBuilder append(char[] chars) { return append(new String(chars)); }
    public StringBuilder insert(int index, String more) { text = text.substring(0, index) + more + text.substring(index); return this; }
    public StringBuilder deleteCharAt(int index) { text = text.substring(0, index) + text.substring(index + 1); return this; }

    public int length() { return text.length(); }
    public boolean isEmpty() { return text.isEmpty(); }
    public char charAt(int index) { return text.charAt(index); }
    public int indexOf(String part) { return text.indexOf(part); }
    public void setLength(int length) { text = (text + "\0".repeat(Math.max(0, length - length()))).substring(0, length); }
    public String toString() { return new String(text); }
}
