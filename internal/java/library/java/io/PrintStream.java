package java.io;

/** Printing orders nothing, since the documentation does not promise that it takes a lock. */
public final class PrintStream {
    private final boolean standardOutput;

    PrintStream(boolean standardOutput) { this.standardOutput = standardOutput; }

    public void print(String text) { Model.print(text, standardOutput); }
    public void print(Object value) { print("" + value); }
    public void print(boolean value) { print("" + value); }
    public void print(char value) { print("" + value); }
    public void print(long value) { print("" + value); }
    public void print(char[] chars) { print(new String(chars)); }

    public void println() { print("\n"); }
    public void println(String text) { print(text + "\n"); }
    public void println(Object value) { print(value + "\n"); }
    public void println(boolean value) { print(value + "\n"); }
    public void println(char value) { print(value + "\n"); }
    public void println(long value) { print(value + "\n"); }
    public void println(char[] chars) { println(new String(chars)); }

    public PrintStream printf(String format, Object... args) { return format(format, args); }
    public PrintStream format(String format, Object... args) { print(String.format(format, args)); return this; }
    public void flush() {}
}
