package java.util.concurrent;

// The exceptions of this package, which differ only in their names and constructors.

public class ExecutionException extends Exception {
    public ExecutionException() {}
    public ExecutionException(String message) { super(message); }
    public ExecutionException(String message, Throwable cause) { super(message, cause); }
    public ExecutionException(Throwable cause) { super(cause); }
}

public class TimeoutException extends Exception {
    public TimeoutException() {}
    public TimeoutException(String message) { super(message); }
}

public class BrokenBarrierException extends Exception {
    public BrokenBarrierException() {}
    public BrokenBarrierException(String message) { super(message); }
}

public class CancellationException extends IllegalStateException {
    public CancellationException() {}
    public CancellationException(String message) { super(message); }
}

public class RejectedExecutionException extends RuntimeException {
    public RejectedExecutionException() {}
    public RejectedExecutionException(String message) { super(message); }
    public RejectedExecutionException(String message, Throwable cause) { super(message, cause); }
    public RejectedExecutionException(Throwable cause) { super(cause); }
}
