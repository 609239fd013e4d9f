package machine

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/java/vm"
)

// slicing says how much of the VM's insides a program could notice. docs/java-search.md argues each rule.
type slicing struct {
	// exact says that the program can tell whether a thread is blocked.
	exact bool
	// forgotten has the protocol's fields that no longer matter once a thread's Java code has ended.
	forgotten []int
	// lazyExits puts a thread's exit off until somebody could notice it.
	lazyExits bool
}

// use works out what the program asks of the protocol, and which of its steps have to be moves of their own.
func (m *Machine) use(protocol *ir.Protocol) vm.Use {
	reached := m.program.Reached
	use := vm.Use{
		Calls: []string{"monitorEnter", "monitorExit"}, Kinds: []vm.Word{vm.Actor, vm.Platform},
		Traits: []string{"spuriousFault", "createFault"}, Watched: []string{"daemon", "hook"},
	}
	for _, method := range m.program.Methods {
		if isCall(method) {
			use.Calls = append(use.Calls, callName(method))
		}
	}
	asksState, asksAlive, hasVirtual := reached["Thread.getState"], reached["Thread.isAlive"], reached["Model.createVirtual"]
	if hasVirtual {
		use.Kinds = append(use.Kinds, vm.Virtual)
	}
	if reached["VM.addShutdownHook"] {
		use.Traits = append(use.Traits, "added")
	}
	if asksState || asksAlive {
		use.Watched = append(use.Watched, "t.isAlive()", "listed")
	}
	if asksState {
		use.Watched = append(use.Watched, "t.getState()", "t.monitor")
	}
	if reached["LockSupport.parkFor"] && reached["Thread.interrupt"] {
		use.Watched = append(use.Watched, "permit", "parkPermit")
	}
	// Slicing was worked out for HotSpot as it is. A virtual thread's state depends on its carrier's locks.
	m.Unsliced = m.Unsliced || !protocol.IsRealVM() || protocol.Name.Release() == 0 || asksState && hasVirtual
	m.exact = asksState || m.Unsliced
	m.lazyExits = !m.Slow && !m.exact && !asksAlive && !reached["VM.addShutdownHook"] && !reached["Thread.setDaemon"]
	return use
}

func (m *Machine) findForgotten() {
	if m.exact || m.program.Reached["Thread.isInterrupted"] {
		return
	}
	for _, name := range []string{"interrupted", "permit", "parkPermit", "osState"} {
		if i := m.runtime.Field(name); i >= 0 {
			m.forgotten = append(m.forgotten, i)
		}
	}
}

// isDone reports whether the thread's Java code has ended.
func (t *thread) isDone() bool { return t.began && len(t.frames) == 0 }

// forget clears what nobody will ask of a thread.
func (m *Machine) forget(t *thread) {
	if t.isDone() {
		for _, i := range m.forgotten {
			t.Fields[i] = vm.None
		}
	}
}

// isPutOff reports whether a thread's exit can wait. It can while no thread is in a call on it,
// and another keeps the VM alive.
func (r *run) isPutOff(at ref) bool {
	if !r.lazyExits || !r.base.heap[at].thread.isDone() {
		return false
	}
	keptAlive := false
	for _, each := range r.movers {
		t := r.base.heap[each].thread
		if t.isDone() {
			continue
		}
		if call := t.Call(); call.Subject == at.word() && (r.forgotten == nil || !slices.Contains([]string{"interrupt", "unpark"}, call.Name)) {
			return false
		}
		keptAlive = keptAlive || t.began && t.Kind == vm.Platform && t.Fields[r.daemon] != vm.True
	}
	return keptAlive
}
