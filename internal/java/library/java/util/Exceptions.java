package java.util;

// The exceptions of this package, which differ only in their names and constructors.

public class NoSuchElementException extends RuntimeException {
    public NoSuchElementException() {}
    public NoSuchElementException(String message) { super(message); }
}

public class ConcurrentModificationException extends RuntimeException {
    public ConcurrentModificationException() {}
    public ConcurrentModificationException(String message) { super(message); }
}
