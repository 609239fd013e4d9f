// Generic classes and methods, collections, and the choice between a Callable and a Runnable.
package org.example.demo;

import static java.lang.System.out;
import static java.util.concurrent.TimeUnit.*;

import java.io.Serializable;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

@SuppressWarnings({"unchecked", "rawtypes"})
public class Generics {
    static final double UNUSED = 0.5;
    static Map<String, Double> unused(float f) { return new HashMap<>(); }

    static class Box<T> implements Iterable<T>, Serializable {
        private static final long serialVersionUID = 1L;
        private final T[] items;
        @SafeVarargs Box(T... items) { this.items = items; }
        <R> Box<R> map(Function<? super T, ? extends R> f) { return new Box<R>(f.apply(items[0])); }
        Cursor cursor() { return new Cursor(); }
        T first() { return items[0]; }
        class Cursor implements Iterator<T> {
            int i;
            public boolean hasNext() { return i < items.length; }
            public T next() { return items[i++]; }
        }
        public Iterator<T> iterator() { return new Cursor(); }
    }

    abstract static class Node<N extends Node<N>> { N next; abstract N self(); N link(N other) { next = other; return self(); } }
    static class Named extends Node<Named> { String name = "n"; Named self() { return this; } }
    interface Task<T, E extends Exception> { T run() throws E; }

    static <T, E extends Exception> T attempt(Task<T, E> task) throws E { return task.run(); }
    static <T extends Number & Comparable<T>> int rank(T a, T b) { return a.compareTo(b) + a.intValue(); }
    static int sum(Collection<? extends Number> all) { int s = 0; for (Number n : all) s += n.intValue(); return s; }
    static <T> List<T> none() { return new ArrayList<>(); }
    record Cache<K, V>(Function<? super K, ? extends V> load) {}
    static int lookUp(Cache<String, Integer> cache) { return cache.load().apply("key"); }
    static void nothing() {}
    static int something() { return 5; }

    public static void main(String[] args) throws Exception {
        out.println(new Box<>("abc").map(String::length).map(n -> n + 1L).first() * 2);
        for (var s : new Box<>("x", "yz")) out.print(s.length());
        out.println(new Named().link(new Named()).next.name + attempt(() -> "t").length() + rank(2, 3) + sum(Arrays.asList(1, 2L)));
        Box<String>.Cursor cursor = new Box<>("four").cursor();
        Callable<Void> noResult = () -> null;
        out.println(cursor.next().length() + new Box<>("a").cursor().next().length() + lookUp(new Cache<>(key -> key.length())) + "" + noResult.call());
        List<String> strings = none();
        List raw = strings;
        raw.add(1);
        try { strings.get(0).length(); } catch (ClassCastException e) { out.println("polluted " + strings); }

        Deque<Integer> deque = new ArrayDeque<>();
        deque.push(1); deque.addLast(2); deque.offerFirst(0);
        Queue<String> queue = new LinkedList<>(List.of("a", "b"));
        out.println(deque + " " + deque.pollLast() + deque.peek() + queue.poll() + queue + queue.remove() + queue.poll());
        List<Integer> list = new ArrayList<>(Arrays.asList(1, 2, 3, 4));
        for (Integer n : list) if (n == 3) list.remove(n);
        try { for (Integer n : list) list.add(n); } catch (ConcurrentModificationException e) { out.println("changed " + list); }
        list.removeIf(n -> n % 2 == 0);
        out.println(list.equals(List.of(1, 1)) + " " + list.hashCode());
        try { List.of(1).add(2); } catch (UnsupportedOperationException e) { out.println("fixed"); }

        BlockingQueue<Integer> blocking = new LinkedBlockingQueue<>(List.of(1, 2, 3));
        blocking.removeAll(List.of(2));
        for (int n : blocking) out.print(n);
        AtomicReference<List<String>> ref = new AtomicReference<>(new ArrayList<>());
        ref.get().add("r");
        out.println(ref.updateAndGet(l -> List.of(l.get(0) + "!")).get(0).length() + new AtomicLong(2).accumulateAndGet(3, Math::max) + SECONDS.toMillis(2));
        ExecutorService pool = java.util.concurrent.Executors.newSingleThreadExecutor();
        out.println(pool.submit(() -> nothing()).get() + " " + (pool.submit(() -> something()).get() + 1) + " " + pool.submit(Generics::nothing).get()
            + " " + pool.submit(Generics::something).get() + " " + pool.submit(() -> { return "block"; }).get().length());
        Future<?> thrown = pool.submit(() -> { throw new Exception("checked"); });
        try { thrown.get(); } catch (ExecutionException e) { out.println(e.getMessage()); }
        List<Callable<String>> tasks = List.of(() -> "one", () -> Thread.currentThread().getName());
        for (Future<String> f : pool.invokeAll(tasks)) out.println(f.get());
        pool.shutdown();
        out.println(Generics.class.getName() + " " + new Named().getClass().getName());
    }
}
