package exercises

// catalog goes from easy to hard. A Lesson says what is true of the fault, and never how the student has mended it.
var catalog = []Exercise{
	{
		ID: "run-for-start", Title: "Nothing in the background",
		Brief: "[launch] is meant to do a task in the background, while its caller goes on. Look at which thread does the work.",
		Goal:  "The task runs on another thread, [launch] does not wait for it, and it is done when the returned thread has ended.",
		Hint:  "[run()] is a method like any other. Which method of [Thread] asks the VM for a new thread?",
		Lesson: "A [Thread] is only an object until [start()] asks the VM for a thread, which then calls [run()]. " +
			"Whoever calls [run()] directly does the work there and then.",
	},
	{
		ID: "missing-join", Title: "Long enough, surely",
		Brief: "[runBoth] gives one task to a helper and does the other itself. Look at how it knows that the helper has finished.",
		Goal:  "The two tasks run side by side, and both are done when [runBoth] returns.",
		Hint:  "No time is long enough, since the helper may be held up for longer. Wait for the thing itself.",
		Lesson: "A sleep orders nothing, because the other thread may be held up for any time. " +
			"To know that work is done, wait for a sign that comes after it, such as the end of its thread, a latch or a future.",
	},
	{
		ID: "stop-flag", Title: "The worker that may never hear",
		Brief: "A [Poller] does its job again and again, until another thread calls [cancel()]. Look at how the news gets from one thread to the other.",
		Goal:  "The poller keeps working until it is cancelled, and then it ends.",
		Hint:  "Nothing orders the write of [cancelled] with the reads. What tells Java that threads share a field?",
		Lesson: "A thread is sure to see another's write only if something orders the two, such as a volatile field, a lock, an atomic or an interrupt. " +
			"With a plain flag, the compiler may read it once and loop for ever.",
	},
	{
		ID: "lost-update", Title: "The lost update",
		Brief: "A [Counter] counts the visits to a site, and many threads use it at once. Look at what two of them can do to each other.",
		Goal:  "Every visit is counted, and any thread may ask for the count at any time.",
		Hint:  "[count++] is a read and then a write. What if another thread comes between the two? And do not forget [get()].",
		Lesson: "[count++] is a read and then a write, so two threads can both read 1 and both write 2. " +
			"[volatile] makes each access visible, but does not join the two into one step, as a lock or an atomic operation does.",
	},
	{
		ID: "forgotten-shutdown", Title: "The pool that outlives its work",
		Brief: "[runAll] does two tasks on a pool of threads. Both get done, and yet the program does not end. Look at what the pool's threads do next.",
		Goal:  "The tasks run on other threads and are done when [runAll] returns. Those threads then end, even if they are daemons.",
		Hint:  "A pool cannot know that no more tasks will come, unless somebody tells it.",
		Lesson: "The threads of a fixed pool wait for more tasks until it is shut down, and by default they keep the VM alive. " +
			"Whoever makes threads must see to it that they end.",
	},
	{
		ID: "lock-not-released", Title: "The lock that was left locked",
		Brief: "A [Ledger] makes one change at a time, and a change may be refused with an exception. Look at each way out of [apply].",
		Goal:  "Each change runs once, no two overlap, and an exception reaches the caller.",
		Hint:  "Which lines of [apply] run when [change.run()] throws?",
		Lesson: "An exception skips the rest of a method, and a [ReentrantLock] stays locked even after its owner has ended. " +
			"[finally] runs on every way out, and [synchronized] lets go by itself.",
	},
	{
		ID: "double-start", Title: "Started twice",
		Brief: "A [Starter] starts its worker when somebody first needs it. Look at what happens when two threads need it at the same moment.",
		Goal:  "The worker is started, but not before the first call, and no caller gets an exception.",
		Hint:  "What [getState()] has said may be out of date by the next line.",
		Lesson: "A thread can be started only once, and any other [start()] throws. Asking first is not enough, since two callers can both see [NEW]. " +
			"One atomic step has to pick the winner: a lock, a compare-and-set, or the test inside [start()] itself.",
	},
	{
		ID: "check-then-act", Title: "Atomic, and still oversold",
		Brief: "A [BoxOffice] sells seats to many threads, and keeps its count in an [AtomicInteger]. Look at how the last seat is sold.",
		Goal:  "No seat is sold twice, and nobody is turned away while a seat is left.",
		Hint:  "Each call of an [AtomicInteger] is atomic. How many calls does one sale make?",
		Lesson: "Two atomic calls are not one atomic step: what the first has seen may be false by the second. " +
			"The decision has to rest on the same step that takes the seat.",
	},
	{
		ID: "swallowed-interrupt", Title: "The swallowed interrupt",
		Brief: "A [Worker] does the jobs from its inbox until it is interrupted. Look at an interrupt that comes while it waits for a job.",
		Goal:  "The worker does each job that comes, and ends when it is interrupted, and not before.",
		Hint:  "What does [isInterrupted()] say just after an [InterruptedException] has been thrown?",
		Lesson: "A method that throws [InterruptedException] clears the interrupt flag, so the exception is the only trace of the request. " +
			"Code that catches it must act on it, or set the flag again.",
	},
	{
		ID: "if-for-while", Title: "Woken, but for what?", waits: true,
		Brief: "A [Mailbox] hands each letter to one of its readers. Look at what can happen between the moment a reader is woken and the moment it goes on.",
		Goal:  "Each letter goes to exactly one reader. A reader with no letter waits to be woken, with no spinning and no timeout.",
		Hint:  "When [wait()] returns, is there sure to be a letter?",
		Lesson: "A return from [wait()] promises nothing. Another thread may have got there first, and a wait may even end for no reason. " +
			"So a waiter tests its condition again in a loop, or leaves that to a class such as a blocking queue.",
	},
	{
		ID: "notify-one", Title: "Left at the gate", waits: true,
		Brief: "A [Gate] holds its guests back until it is opened, and then stays open. Look at what happens when several are waiting.",
		Goal:  "Nobody passes before the gate opens, and then everybody does. A guest waits to be woken, with no spinning and no timeout.",
		Hint:  "How many threads does [notify()] wake?",
		Lesson: "[notify()] wakes one waiter, and the others wait on although their condition holds. " +
			"When a change lets many threads go on, each of them has to be woken, as [notifyAll()] or a latch does for any number.",
	},
	{
		ID: "lock-order", Title: "The deadly embrace",
		Brief: "A [Customer] moves money between two accounts, and locks both to do it. Look at who holds what when money moves both ways at once.",
		Goal:  "Each move is made, and [balances()] never sees money that has left one account and not reached the other.",
		Hint:  "Write down the order in which each method takes the two locks.",
		Lesson: "Two threads that take two locks in opposite orders can each hold one and wait for the other for ever. " +
			"No such circle can form if all take them in one order, if one lock guards both, or if nobody waits while holding one.",
	},
	{
		ID: "join-under-lock", Title: "The stop that never returns",
		Brief: "A [Service] repeats a job on a thread of its own, and [stop()] waits for that to be over. Look at what the worker needs in order to end.",
		Goal:  "The job repeats on another thread until [stop()] is called. It never runs after [stop()] has returned, and its thread ends.",
		Hint:  "Which lock does the caller of [stop()] hold while it waits?",
		Lesson: "A thread that waits in [join()] keeps its locks on other objects. If the thread that it waits for needs one of them, neither can go on. " +
			"That is a deadlock with only one lock.",
	},
	{
		ID: "lost-wakeup", Title: "The wake-up that came too early", waits: true,
		Brief: "A [Promise] hands one value to whoever asks for it. It has a volatile field, a loop and [notifyAll()]. Look at a value that comes at the worst moment.",
		Goal:  "Everybody who asks gets the value. Until there is one, [get()] waits to be woken, with no spinning and no timeout.",
		Hint:  "What if all of [set] runs just after [get] has seen [null]?",
		Lesson: "A monitor does not remember a notification, so one that comes between the test and the [wait()] is lost. " +
			"Either the test and the wait share one hold of the lock, or the signal is one that is remembered, as a latch's is.",
	},
	{
		ID: "double-checked", Title: "Checked twice, and still wrong",
		Brief: "A [Lazy] makes its value on first use, and takes no lock once the value is there. Look at a thread that never takes the lock.",
		Goal:  "The value is made once, not before it is asked for, and every caller gets it.",
		Hint:  "A lock orders only the threads that take it. What orders the first read of [value] with the write?",
		Lesson: "A lock orders only the threads that take it. A plain read outside it races with the write inside, " +
			"and Java then lets the reader see an object whose fields are not set yet. The reader too needs a lock, a volatile field or an atomic.",
	},
}
