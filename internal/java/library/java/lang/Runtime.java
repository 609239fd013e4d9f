package java.lang;

public final class Runtime {
    private static final Runtime ONLY = new Runtime();

    Runtime() {}

    public static Runtime getRuntime() { return ONLY; }
    public void addShutdownHook(Thread hook) { VM.check(VM.addShutdownHook(Objects.requireNonNull(hook))); }
    public boolean removeShutdownHook(Thread hook) { return VM.check(VM.removeShutdownHook(Objects.requireNonNull(hook))); }
    public void exit(int status) { System.exit(status); }
    public void halt(int status) { VM.runtimeHalt(status & 0xff); }
}
