package types

import (
	"cmp"
	"slices"
	"strings"
)

// remedies says what to write instead of the classes and members that people most often try.
var remedies = [][2]string{
	{"double float Double Float BigDecimal BigInteger", "use int or long"},
	{"byte short Byte Short", "use int"},
	{"Map HashMap TreeMap LinkedHashMap ConcurrentMap ConcurrentHashMap Hashtable EnumMap", "use fields, an array or an ArrayList, under a lock if it is shared"},
	{"Set HashSet TreeSet LinkedHashSet EnumSet Stack PriorityQueue", "use an ArrayList or an ArrayDeque"},
	{"Vector CopyOnWriteArrayList Collections StringBuffer", "use an ArrayList or a StringBuilder inside synchronized"},
	{"ConcurrentLinkedQueue ConcurrentLinkedDeque LinkedBlockingDeque PriorityBlockingQueue SynchronousQueue DelayQueue Exchanger", "use a LinkedBlockingQueue"},
	{"Random ThreadLocalRandom SecureRandom UUID Math.random", "use a fixed value; every timing is tried anyway"},
	{"System.currentTimeMillis System.nanoTime Instant Date LocalTime LocalDateTime Clock", "there is no clock, so use a timed wait, or count the rounds"},
	{"Duration", "pass milliseconds, or a number and a TimeUnit"},
	{"CompletableFuture CompletionStage CompletionService ExecutorCompletionService ForkJoinPool StructuredTaskScope ExecutorService.invokeAny",
		"submit to an executor, and use its Future"},
	{"ThreadPoolExecutor Executors.newCachedThreadPool Executors.newWorkStealingPool", "use Executors.newFixedThreadPool"},
	{"ScheduledExecutorService ScheduledFuture Timer TimerTask Executors.newScheduledThreadPool Executors.newSingleThreadScheduledExecutor",
		"use a thread that sleeps in a loop"},
	{"ReadWriteLock ReentrantReadWriteLock StampedLock AbstractQueuedSynchronizer", "use a ReentrantLock with a Condition"},
	{"Phaser", "use a CyclicBarrier or a CountDownLatch"},
	{"LongAdder AtomicIntegerArray AtomicLongArray AtomicReferenceArray AtomicStampedReference AtomicIntegerFieldUpdater VarHandle",
		"use AtomicInteger, AtomicLong, AtomicBoolean or AtomicReference"},
	{"ThreadLocal InheritableThreadLocal ScopedValue", "use a field of a Thread subclass, or pass the value on"},
	{"Stream IntStream Collectors Collection.stream List.stream ArrayList.stream Arrays.stream Comparator Arrays.sort List.sort", "write a loop"},
	{"Optional", "use null"},
	{"Scanner File Files Path BufferedReader InputStream OutputStream Socket ServerSocket System.in", "put the input in the program, and let a queue or a latch stand for the wait"},
	{"Logger LoggerFactory", "print with System.out"},
	{"ThreadGroup Thread.getThreadGroup Thread.activeCount Thread.enumerate Thread.getAllStackTraces Thread.stop Thread.suspend Thread.resume",
		"ask that in a .threads scenario"},
	{"Thread.getId Thread.threadId System.identityHashCode", "use the thread's name, or a number of your own"},
	{"Runtime.availableProcessors", "use a small number, such as 2"},
}

func insteadOf(name string) string {
	for _, remedy := range remedies {
		if slices.Contains(strings.Fields(remedy[0]), name) {
			return remedy[1]
		}
	}
	return ""
}

// outside refuses something, which the remedies know by a key.
func outside(what, key string) string {
	return what + " is outside the subset; " + cmp.Or(insteadOf(key), "leave it out, or write a small stand-in for it in this file")
}
