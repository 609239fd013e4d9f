package java.lang;

public interface Runnable { void run(); }

public interface AutoCloseable { void close() throws Exception; }

public interface Comparable<T> { int compareTo(T other); }

public interface CharSequence {
    int length();
    char charAt(int index);
}

public interface Iterable<T> {
    Iterator<T> iterator();

    default void forEach(Consumer<T> action) {
        for (T item : this) action.accept(item);
    }
}
