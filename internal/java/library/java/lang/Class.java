package java.lang;

public final class Class<T> {
    private int number;

    Class() {}

    public String getName() { return Model.nameOf(this, false); }
    public String getSimpleName() { return Model.nameOf(this, true); }
    public String toString() { return Model.unknown() + " " + getName(); }
}

public final class Void {
    Void() {}
}
