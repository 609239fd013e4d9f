package spec

// InvariantName names an [Invariant].
type InvariantName string

// The invariants of a JVM thread's life.
const (
	OneNativeThread   InvariantName = "one-native-thread"
	RunAtMostOnce     InvariantName = "run-at-most-once"
	RunAfterPublish   InvariantName = "run-after-publish"
	TerminatedIsFinal InvariantName = "terminated-is-final"
	OSThreadOrder     InvariantName = "osthread-order"
	NoUseAfterFree    InvariantName = "no-use-after-free"
	GroupBooks        InvariantName = "group-books"
	DaemonCount       InvariantName = "daemon-count"
	CleanExit         InvariantName = "clean-exit"
	// Progress has no formula: the search judges it, for every protocol.
	Progress InvariantName = "progress"
)

// Invariant is a promise that a protocol makes in every scenario.
type Invariant struct {
	Name InvariantName
	// Doc is one sentence that says what holds.
	Doc string
	// Holds is judged after every step, for each declared thread t. old(e) is e before the step.
	Holds Formula
	// AtRest has it judged only once every thread has ended, and not after the VM has exited.
	AtRest bool
}

// Invariants lists what the JVM protocols promise.
func Invariants() []Invariant {
	return []Invariant{
		{
			Name:  OneNativeThread,
			Doc:   "At most one OS thread is ever bound to a Thread object.",
			Holds: "t.natives <= 1",
		},
		{
			Name:  RunAtMostOnce,
			Doc:   "The VM calls run() at most once.",
			Holds: "t.runs <= 1",
		},
		{
			Name:  RunAfterPublish,
			Doc:   "When the VM calls run(), the thread is alive and not NEW.",
			Holds: "t.runs == old(t.runs) || t.isAlive() && t.getState() != NEW",
		},
		{
			Name:  TerminatedIsFinal,
			Doc:   "threadStatus never leaves TERMINATED.",
			Holds: "old(t.threadStatus) != TERMINATED || t.threadStatus == TERMINATED",
		},
		{
			Name: OSThreadOrder,
			Doc:  "An OSThread first reaches RUNNABLE by ALLOCATED and INITIALIZED, unless it attaches; ZOMBIE follows only ALLOCATED.",
			Holds: `t.kind == virtual || t.osState == old(t.osState) || t.osState == none || (
				old(t.osState) == none ? t.osState == (t.kind == attached ? RUNNABLE : ALLOCATED) :
				old(t.osState) == ALLOCATED ? t.osState == INITIALIZED || t.osState == ZOMBIE :
				old(t.osState) == INITIALIZED ? t.osState == RUNNABLE :
				old(t.osState) != ZOMBIE && t.osState != ALLOCATED && t.osState != INITIALIZED && t.osState != ZOMBIE)`,
		},
		{
			Name:  NoUseAfterFree,
			Doc:   "No step touches a freed JavaThread or OSThread.",
			Holds: "!touched(t) || old(t.jt) != freed",
		},
		{
			Name:   GroupBooks,
			Doc:    "At rest, the group lists exactly its live threads, once each, and its unstarted count is right.",
			Holds:  "t.entries == (t.jt == live ? 1 : 0) && group.unstarted == sum(t.constructed && t.threadStatus == NEW ? 1 : 0)",
			AtRest: true,
		},
		{
			Name:   DaemonCount,
			Doc:    "At rest, the non-daemon count matches the thread list.",
			Holds:  "vm.nonDaemonCount == sum(t.listed && !t.daemon ? 1 : 0)",
			AtRest: true,
		},
		{
			Name:   CleanExit,
			Doc:    "At rest, a thread that left NEW is TERMINATED, not alive, off the thread list and freed.",
			Holds:  "t.getState() == NEW || t.getState() == NullPointerException || t.getState() == TERMINATED && !t.isAlive() && !t.listed && t.jt != live",
			AtRest: true,
		},
		{
			Name: Progress,
			Doc:  "Every fair run ends: no deadlock, lost wake-up or livelock.",
		},
	}
}
