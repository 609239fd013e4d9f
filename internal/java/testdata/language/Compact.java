// A compact source file has no class around its members, and imports all of java.base.
String greeting = "hello";
final List<String> log = new ArrayList<>();

void main() throws InterruptedException {
    Thread t = Thread.ofVirtual().name("v-", 3).start(() -> log.add(greeting + " from " + Thread.currentThread().getName()));
    t.join();
    try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
        executor.submit(() -> log.add("daemon " + Thread.currentThread().isDaemon()));
    }
    Thread p = Thread.ofPlatform().daemon().priority(3).unstarted(() -> {});
    IO.println(log + " " + t.getState() + " " + p.getName() + p.isDaemon() + p.getPriority() + p.getState());
}
