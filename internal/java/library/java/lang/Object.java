package java.lang;

public class Object {
    public boolean equals(Object other) { return this == other; }

    public int hashCode() {
        Model.refuse("an identity hash code is outside the subset; override hashCode, or use a number of your own");
        return 0;
    }

    public String toString() { return getClass().getName() + "@" + Model.unknown(); }
    public final Class<?> getClass() { return Model.classOf(this); }

    public final void wait() throws InterruptedException { wait(0, 0); }
    public final void wait(long millis) throws InterruptedException { wait(millis, 0); }
    public final void wait(long millis, int nanos) throws InterruptedException { VM.checkWait(VM.wait_(this, VM.time(millis, nanos)), null); }
    public final void notify() { VM.check(VM.notify_(this)); }
    public final void notifyAll() { VM.check(VM.notifyAll_(this)); }
}
