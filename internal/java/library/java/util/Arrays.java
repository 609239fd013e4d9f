package java.util;

public final class Arrays {
    public static <T> List<T> asList(T... items) { return new FixedList<>(items, true); }

    public static <T> T[] copyOf(T[] array, int length) { return (T[]) resized(array, length); }
    public static int[] copyOf(int[] array, int length) { return (int[]) resized(array, length); }
    public static long[] copyOf(long[] array, int length) { return (long[]) resized(array, length); }

    private static Object resized(Object array, int length) {
        if (length < 0) Model.badSize(length);
        Object copy = Model.blank(Objects.requireNonNull(array), length);
        System.arraycopy(array, 0, copy, 0, Math.min(length, Model.length(array)));
        return copy;
    }

    public static void fill(Object[] array, Object value) { for (int i = 0; i < array.length; i++) array[i] = value; }
    public static void fill(boolean[] array, boolean value) { for (int i = 0; i < array.length; i++) array[i] = value; }
    public static void fill(int[] array, int value) { for (int i = 0; i < array.length; i++) array[i] = value; }
    public static void fill(long[] array, long value) { for (int i = 0; i < array.length; i++) array[i] = value; }

    public static String toString(Object[] array) { return array == null ? "null" : spell(array.length, i -> "" + array[i]); }
    public static String toString(boolean[] array) { return array == null ? "null" : spell(array.length, i -> "" + array[i]); }
    public static String toString(char[] array) { return array == null ? "null" : spell(array.length, i -> "" + array[i]); }
    public static String toString(int[] array) { return array == null ? "null" : spell(array.length, i -> "" + array[i]); }
    public static String toString(long[] array) { return array == null ? "null" : spell(array.length, i -> "" + array[i]); }

    public static boolean equals(int[] a, int[] b) { return toString(a).equals(toString(b)); }

    static String spell(int length, IntFunction<String> item) {
        String all = "[";
        for (int i = 0; i < length; i++) all += (i == 0 ? "" : ", ") + item.apply(i);
        return all + "]";
    }
}
