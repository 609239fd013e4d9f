package java.lang;

public final class System {
    public static final PrintStream out = new PrintStream(true), err = new PrintStream(false);

    public static void exit(int status) { VM.systemExit(status & 0xff); }
    public static String lineSeparator() { return "\n"; }

    public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int length) {
        if (from.getClass() != to.getClass()) Model.refuse("arraycopy between two types of array is outside the subset; write a loop");
        if (fromIndex < 0 || toIndex < 0 || length < 0 || length > Model.length(from) - fromIndex || length > Model.length(to) - toIndex) {
            throw new ArrayIndexOutOfBoundsException(Model.unknown());
        }
        for (int i = 0; i < length; i++) {
            int offset = fromIndex < toIndex ? length - 1 - i : i;
            Model.move(from, fromIndex + offset, to, toIndex + offset);
        }
    }
}

public final class IO {
    public static void print(Object value) { System.out.print(value); }
    public static void println(Object value) { System.out.println(value); }
    public static void println() { System.out.println(); }
}
