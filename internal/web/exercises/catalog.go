package exercises

var catalog = []Exercise{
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
		Hint:  "[count++] is a read and then a write. What if another thread comes between the two?",
		Lesson: "[count++] is a read and then a write, so two threads can both read 1 and both write 2. " +
			"[volatile] makes each access visible, but does not join the two into one step. That takes a lock or an atomic operation.",
	},
}
