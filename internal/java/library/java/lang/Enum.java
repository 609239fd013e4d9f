package java.lang;

public abstract class Enum<E extends Enum<E>> implements Comparable<E> {
    /** The compiler sets these before a constant's constructor runs. */
    private String name;
    private int ordinal;

    public final String name() { return name; }
    public final int ordinal() { return ordinal; }
    public final int compareTo(E other) { return ordinal - other.ordinal(); }
    public String toString() { return name; }

    static <T extends Enum<T>> T find(T[] constants, String name) {
        Objects.requireNonNull(name, "Name is null");
        for (T constant : constants) if (name.equals(constant.name())) return constant;
        throw new IllegalArgumentException("No enum constant " + Model.unknown() + "." + name);
    }
}

public abstract class Record {}
