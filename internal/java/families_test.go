package java_test

import "slices"

func do(statements string) string { return "{ " + statements + "; return \"ok\"; }" }

func counter(class string) family {
	return family{name: class, fields: class + " x = new " + class + "(<n>)", last: "x", calls: []string{
		"x.get()", do("x.set(<n>)"), "x.incrementAndGet()", "x.getAndDecrement()", "x.addAndGet(<n>)", "x.compareAndSet(<n>, <n>)", "x.getAndSet(<n>)",
		"x.updateAndGet(v -> v * 2 + 1)", "x.getAndAccumulate(<n>, Math::max)",
	}}
}

func queue(class string) family {
	return family{
		name: class, fields: "BlockingQueue<Integer> x = new " + class + "<>(1 + <n> / 2)", last: "x",
		calls: []string{
			"x.offer(<n>)", "x.add(<n>)", "x.offer(<n>, <t>)", "x.poll()", "x.poll(<t>)", "x.peek()", "x.remove()", "x.size()", "x.remainingCapacity()",
			"x.contains(<n>)", "x.remove(<n>)", "x.drainTo(new ArrayList<>())",
		},
		blocking: []string{do("x.put(<n>)"), "x.take()"},
	}
}

var (
	listCalls = []string{
		"x.add(<n>)", do("x.add(<n>, 7)"), "x.get(<n>)", "x.set(<n>, 8)", "x.remove(<n>)", "x.indexOf(<n>)", "x.lastIndexOf(<n>)",
		do("for (int v : x) if (v == <n>) x.remove(0)"),
	}
	dequeCalls = []string{
		"x.offer(<n>)", do("x.push(<n>)"), "x.offerLast(<n>)", "x.poll()", "x.pop()", "x.peekLast()", "x.getFirst()", "x.pollLast()", "x.add(null)",
	}
)

// collection puts each call under a lock, since these classes are not thread-safe.
func collection(class string, calls ...string) family {
	f := family{name: class, fields: class + "<Integer> x = new " + class + "<>(Arrays.asList(<n>, <n>))", last: "x"}
	for _, call := range append(calls, "x.size()", "x.contains(<n>)", "x.remove((Integer) <n>)", "x.removeIf(v -> v != null && v == <n>)") {
		if call[0] != '{' {
			call = "{ return " + call + "; }"
		}
		f.calls = append(f.calls, "{ synchronized (x) "+call+" }")
	}
	return f
}

func locked(body string) string { return "{ x.lock(); try { " + body + " } finally { x.unlock(); } }" }

func executor(name, maker string, release int) family {
	return family{
		name: name, release: release, last: "end()",
		fields: "ExecutorService x = Executors." + maker + "; static AtomicInteger ran = new AtomicInteger();" +
			"static Object end() throws Exception { x.shutdown(); while (!x.awaitTermination(2, TimeUnit.MILLISECONDS)) x.shutdownNow(); return ran; }",
		calls: []string{
			do("x.execute(() -> ran.incrementAndGet())"), "x.submit(() -> 1 / <n>).get(<n> * 100, TimeUnit.MICROSECONDS)", do("x.shutdown()"), "x.shutdownNow().size()",
			"x.isShutdown()", "x.isTerminated()", "x.awaitTermination(<t>)", "x.submit(() -> ran.addAndGet(Thread.interrupted() ? 10 : 1)).cancel(<b>)",
		},
	}
}

var families = []family{
	counter("AtomicInteger"), counter("AtomicLong"), queue("ArrayBlockingQueue"), queue("LinkedBlockingQueue"),
	collection("ArrayList", listCalls...), collection("ArrayDeque", dequeCalls...), collection("LinkedList", slices.Concat(listCalls, dequeCalls)...),
	executor("FixedPool", "newFixedThreadPool(2)", 8), executor("SingleThread", "newSingleThreadExecutor()", 8),
	executor("ThreadPerTask", "newVirtualThreadPerTaskExecutor()", 21),
	{name: "AtomicBoolean", fields: "AtomicBoolean x = new AtomicBoolean(<b>)", last: "x", calls: []string{
		"x.get()", do("x.set(<b>)"), "x.compareAndSet(<b>, <b>)", "x.getAndSet(<b>)",
	}},
	{name: "AtomicReference", fields: "AtomicReference<String> x = new AtomicReference<>()", last: "x", calls: []string{
		"x.get()", do(`x.set("<n>")`), `x.compareAndSet("<n>", null)`, `x.compareAndSet(null, "<n>")`, `x.getAndUpdate(s -> s + "<n>")`,
	}},
	{
		name: "CountDownLatch", fields: "CountDownLatch x = new CountDownLatch(<n>)", last: "x.getCount()",
		calls: []string{do("x.countDown()"), "x.getCount()", "x.await(<t>)"}, blocking: []string{do("x.await()"), "Thread.currentThread().isInterrupted()"},
	},
	{
		name: "Semaphore", fields: "Semaphore x = new Semaphore(<n>, <b>)", last: "x.availablePermits()",
		calls:    []string{do("x.release()"), do("x.release(<n>)"), "x.tryAcquire()", "x.tryAcquire(<t>)", "x.tryAcquire(<n>, <t>)", "x.drainPermits()", "x.availablePermits()"},
		blocking: []string{do("x.acquire()"), do("x.acquire(2)")},
	},
	{
		name: "CyclicBarrier", fields: "int trips; static CyclicBarrier x = new CyclicBarrier(2, () -> trips++)", last: "trips + \" \" + x.isBroken()",
		calls: []string{"x.await(<t>)", "x.await(2, TimeUnit.MILLISECONDS)", do("x.reset()"), "x.isBroken()", "x.getNumberWaiting()"}, blocking: []string{"x.await()"},
	},
	{
		name: "ReentrantLock", fields: "int n; static ReentrantLock x = new ReentrantLock(<b>)", last: "n",
		calls: []string{
			locked("return ++n;"), locked("x.lock(); int holds = x.getHoldCount(); x.unlock(); return holds;"), "x.isLocked()", do("x.unlock()"),
			"{ if (!x.tryLock()) return -1; n++; x.unlock(); return 1; }", "{ if (!x.tryLock(<t>)) return -1; n++; x.unlock(); return 1; }",
		},
		blocking: []string{"{ x.lockInterruptibly(); try { return ++n; } finally { x.unlock(); } }"},
	},
	{
		name: "Condition", fields: "int n; static ReentrantLock x = new ReentrantLock(<b>); static Condition c = x.newCondition()", last: "n",
		calls: []string{
			locked("c.signal(); return ++n;"), locked("c.signalAll(); return ++n;"), locked(`return c.await(<t>) + "" + n + x.getHoldCount();`), do("c.signal()"),
		},
		blocking: []string{locked("c.await(); return n;")},
	},
	{
		name: "FutureTask", fields: "FutureTask<Integer> x = new FutureTask<>(() -> 2 / <n>)", last: "x.isDone()",
		calls: []string{do("x.run()"), "x.cancel(false)", "x.get(<t>)", "x.isDone()", "x.isCancelled()"}, blocking: []string{"x.get()", do("x.run()")},
	},
	{
		name: "Monitor", fields: "int n; static Object x = new Object()", last: "n",
		calls: []string{
			"{ synchronized (x) { x.notify(); return ++n; } }", "{ synchronized (x) { x.notifyAll(); return ++n; } }", "{ synchronized (x) { x.wait(1); return n; } }",
			do("x.notify()"), "Thread.holdsLock(x)",
		},
		blocking: []string{"{ synchronized (x) { x.wait(); return n; } }", do("Thread.sleep(1)")},
	},
	{
		name: "Thread", last: "x.isDaemon()",
		fields: "Thread x = new Thread(() -> { synchronized (Thread.class) { Thread.interrupted(); } })",
		calls: []string{
			do("x.start()"), do("x.start()"), "x.isAlive()", "x.getState()", do("x.join(1)"), do("x.interrupt()"), "x.isInterrupted()",
			"{ synchronized (Thread.class) { return x.getState(); } }",
		},
	},
	{
		name: "VirtualThread", last: "x.isDaemon()", release: 21,
		fields: "volatile int n; static Thread x = Thread.ofVirtual().unstarted(() -> { try { Thread.sleep(1); n++; } catch (InterruptedException e) { n--; } })",
		calls:  []string{do("x.start()"), do("x.start()"), "x.isAlive()", do("x.join(2)"), do("x.interrupt()"), "n"},
	},
	{
		name: "LockSupport", fields: "Thread x = Thread.currentThread(); static volatile int n", last: "n",
		calls: []string{
			do("LockSupport.unpark(x)"), "{ LockSupport.parkNanos(200_000); return n++; }", "{ Thread.currentThread().interrupt(); LockSupport.park(); return Thread.interrupted(); }",
		},
		blocking: []string{"{ LockSupport.parkNanos(2_000_000); return Thread.currentThread().isInterrupted(); }"},
	},
}

// defects has a mistake for each family's model: its file, a piece of that, and what takes the piece's place.
var defects = map[string][3]string{
	"AtomicInteger":       {"AtomicInteger.java", "getAndAdd(delta) + delta", "getAndAdd(delta)"},
	"AtomicLong":          {"AtomicLong.java", "givesOld ? old : next", "old"},
	"AtomicBoolean":       {"AtomicBoolean.java", "if (old == expected) value", "value"},
	"AtomicReference":     {"AtomicReference.java", "if (old == expected) value", "value"},
	"ArrayBlockingQueue":  {"ArrayBlockingQueue.java", "super(capacity)", "super(capacity + 1)"},
	"LinkedBlockingQueue": {"BoundedQueue.java", "if (!offer(item)) throw", "if (!offer(item) && false) throw"},
	"ArrayList":           {"Sequence.java", "if (items != seen) changed();", ""},
	"ArrayDeque":          {"ArrayDeque.java", "Objects.requireNonNull(item)", "item"},
	"LinkedList":          {"Interfaces.java", "push(E item) { addFirst", "push(E item) { addLast"},
	"FixedPool":           {"FixedPool.java", "if (state != RUNNING) throw rejection();", "if (state != RUNNING) return;"},
	"SingleThread":        {"AbstractExecutor.java", "return state != RUNNING;", "return state == RUNNING;"},
	"ThreadPerTask":       {"ThreadPerTask.java", "throw rejection()", "return"},
	"CountDownLatch":      {"CountDownLatch.java", "if (count > 0) count--", "count--"},
	"Semaphore":           {"Semaphore.java", "permits = 0;", ""},
	"CyclicBarrier":       {"CyclicBarrier.java", "round.broken = true;", ""},
	"ReentrantLock":       {"ReentrantLock.java", "holds += times", "holds = times"},
	"Condition":           {"ConditionQueue.java", "lock.checkOwner();", ""},
	"FutureTask":          {"FutureTask.java", "if (state != PENDING) return false;", ""},
	"Monitor":             {"Object.java", "VM.check(VM.notify_(this))", "VM.notify_(this)"},
	"Thread":              {"Thread.java", "VM.check(VM.start(this))", "VM.start(this)"},
	"VirtualThread":       {"Thread.java", "return VM.check(VM.isDaemon(this))", "return false"},
	"LockSupport":         {"LockSupport.java", "VM.park(nanos);", "VM.park(nanos); VM.interrupted();"},
}
