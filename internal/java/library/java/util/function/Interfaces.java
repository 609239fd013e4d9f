package java.util.function;

public interface Supplier<T> { T get(); }
public interface BooleanSupplier { boolean getAsBoolean(); }
public interface IntSupplier { int getAsInt(); }
public interface LongSupplier { long getAsLong(); }
public interface BiConsumer<T, U> { void accept(T first, U second); }
public interface IntConsumer { void accept(int value); }
public interface LongConsumer { void accept(long value); }
public interface BiFunction<T, U, R> { R apply(T first, U second); }
public interface IntFunction<R> { R apply(int value); }
public interface ToIntFunction<T> { int applyAsInt(T value); }
public interface UnaryOperator<T> extends Function<T, T> {}
public interface BinaryOperator<T> extends BiFunction<T, T, T> {}
public interface IntUnaryOperator { int applyAsInt(int value); }
public interface IntBinaryOperator { int applyAsInt(int first, int second); }
public interface LongUnaryOperator { long applyAsLong(long value); }
public interface LongBinaryOperator { long applyAsLong(long first, long second); }
public interface BiPredicate<T, U> { boolean test(T first, U second); }
public interface IntPredicate { boolean test(int value); }

public interface Consumer<T> {
    void accept(T value);
    default Consumer<T> andThen(Consumer<T> next) { return value -> { accept(value); next.accept(value); }; }
}

public interface Function<T, R> {
    R apply(T value);
    default <V> Function<T, V> andThen(Function<R, V> next) { return value -> next.apply(apply(value)); }
    default <V> Function<V, R> compose(Function<V, T> first) { return value -> apply(first.apply(value)); }
    static <T> Function<T, T> identity() { return value -> value; }
}

public interface Predicate<T> {
    boolean test(T value);
    default Predicate<T> negate() { return value -> !test(value); }
    default Predicate<T> and(Predicate<T> other) { return value -> test(value) && other.test(value); }
    default Predicate<T> or(Predicate<T> other) { return value -> test(value) || other.test(value); }
}
