package java.io;

// The exceptions of this package, which differ only in their names and constructors.

public class IOException extends Exception {
    public IOException() {}
    public IOException(String message) { super(message); }
    public IOException(String message, Throwable cause) { super(message, cause); }
    public IOException(Throwable cause) { super(cause); }
}

public class InterruptedIOException extends IOException {
    public InterruptedIOException() {}
    public InterruptedIOException(String message) { super(message); }
}

public class UncheckedIOException extends RuntimeException {
    public UncheckedIOException() {}
    public UncheckedIOException(String message) { super(message); }
    public UncheckedIOException(String message, Throwable cause) { super(message, cause); }
    public UncheckedIOException(Throwable cause) { super(cause); }
}
