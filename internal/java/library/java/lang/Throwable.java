package java.lang;

public class Throwable {
    String message;
    Throwable cause;
    /** Says that an assert has thrown it, which has been reported already. */
    boolean asserted;
    private boolean hasCause;
    private Throwable[] suppressed;

    public Throwable() {}
    public Throwable(String message) { this.message = message; }
    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    public Throwable(String message, Throwable cause) {
        this.message = message;
        this.cause = cause;
        hasCause = true;
    }

    public String getMessage() { return message; }
    public String getLocalizedMessage() { return getMessage(); }
    public Throwable getCause() { return cause; }
    public void printStackTrace() { System.err.println(toString()); }

    public Throwable initCause(Throwable cause) {
        if (hasCause) throw new IllegalStateException(Model.unknown(), this);
        if (cause == this) throw new IllegalArgumentException(Model.unknown(), this);
        this.cause = cause;
        hasCause = true;
        return this;
    }

    public final void addSuppressed(Throwable other) {
        if (other == this) throw new IllegalArgumentException(Model.unknown(), other);
        Objects.requireNonNull(other, Model.unknown());
        Throwable[] before = getSuppressed();
        suppressed = Arrays.copyOf(before, before.length + 1);
        suppressed[before.length] = other;
    }

    public final Throwable[] getSuppressed() { return suppressed == null ? new Throwable[0] : suppressed.clone(); }

    public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName() + ": " + text;
    }
}

public class AssertionError extends Error {
    public AssertionError() {}
    public AssertionError(String message, Throwable cause) { super(message, cause); }

    public AssertionError(Object detail) {
        super("" + detail);
        if (detail instanceof Throwable cause) initCause(cause);
    }
}

public class ExceptionInInitializerError extends LinkageError {
    public ExceptionInInitializerError(Throwable cause) { super(null, cause); }
}
