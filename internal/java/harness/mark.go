package harness

// mark is one passage of a thread through a gate.
type mark struct {
	kind   markKind
	thread int
	// key names the gate. It has no line, so that it does not depend on how javac arranges the code.
	key string
	// at is the index of the event at which the thread is let through.
	at   int
	pace pace
	// chosen is the thread that a notify wakes.
	chosen int
	// turns counts the moves that the thread has begun since it came to the gate.
	turns int
	// locked says that the thread of an insideMonitor mark has got the monitor, and inLibrary that
	// the thread of a beforeCall mark has not yet come back from the library.
	locked, inLibrary bool
}

// markKind says where a gate stands.
type markKind int

const (
	// atStep stands at a step that the model takes in the same move, such as a volatile read.
	atStep markKind = iota
	// beforeStep stands before the thread's next step, which may come much later.
	beforeStep
	// beforeCall stands before a call. If that is one of the library's, it may take several moves.
	beforeCall
	// beforeWait stands before the wait of a monitor or a Condition. Another gate follows it.
	beforeWait
	// insideMonitor begins a synchronized method. The JVM has taken the monitor by then, so the
	// thread gives that up again for as long as it is held at the gate.
	insideMonitor
)

func (m *mark) isCall() bool { return m.kind == beforeCall || m.kind == beforeWait }

// pace says what becomes of the time of a call.
type pace string

const (
	same     pace = "SAME"
	expires  pace = "EXPIRES"
	lasts    pace = "LASTS"
	spurious pace = "SPURIOUS"
)
