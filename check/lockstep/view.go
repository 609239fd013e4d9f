package lockstep

import (
	"context"
	"slices"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

// view is what can be seen of impl between two steps, under the model's names.
type view map[field]spec.Value

// field is a thread's field, a lock's holder, or, with no owner, a register or a variable.
type field struct{ owner, name string }

func (f field) String() string {
	if f.owner == "" {
		return f.name
	}
	return f.owner + "." + f.name
}

const (
	// position is the step that a thread is held before.
	position = "position"
	// nowhere is the position of a thread that has not begun or has ended.
	nowhere spec.Value = ""
	// stuck is the position of a thread that has blocked in mid-step.
	stuck spec.Value = "blocked"
	free  spec.Value = "free"
)

// look waits for the threads to settle, and reads impl's state.
func (d *driver) look(ctx context.Context) (view, error) {
	if err := d.settle(ctx); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	books, shared := d.trial.Group.Snapshot(), d.trial.VM.Snapshot()
	v := view{
		{"group", "unstarted"}:   spec.Int(books.Unstarted),
		{"vm", "nonDaemonCount"}: spec.Int(shared.NonDaemons),
		{"vm", "crash"}:          shared.Crash,
		{"vm", d.threadsLock()}:  holder(shared.ThreadsLock),
	}
	for _, name := range d.scenario.Registers {
		v[field{"", name}] = d.trial.Value(name)
	}
	for _, variable := range d.scenario.Variables {
		v[field{"", variable.Name}] = d.trial.Value(variable.Name)
	}
	for _, name := range d.monitors() {
		if v[field{name, "monitor"}] = free; d.trial.Monitor(name) != nil {
			v[field{name, "monitor"}] = holder(d.trial.Monitor(name).Owner())
		}
	}
	for _, t := range d.scenario.Threads {
		set := func(name string, value spec.Value) { v[field{t.Name, name}] = value }
		set("kind", spec.Value(t.Kind))
		set("runs", d.trial.Value(t.Name+".runs"))
		set(position, spec.Value(d.held[d.envs[t.Name]].step))
		d.readObject(t.Name, books, set)
		d.readNative(t.Name, set)
	}
	for _, l := range d.trial.Live() {
		if l.Blocked {
			v[field{l.Name, position}] = stuck
		}
	}
	return v, nil
}

func (d *driver) threadsLock() string {
	if d.vm.Release() == 0 {
		return "thread_lock"
	}
	return "Threads_lock"
}

func (d *driver) monitors() []string {
	names := append([]string{string(spec.Group)}, d.scenario.Locks...)
	for _, t := range d.scenario.Threads {
		names = append(names, t.Name)
	}
	return names
}

func holder(e *impl.Env) spec.Value {
	if e == nil {
		return free
	}
	return spec.Value(e.Name())
}

// readObject reads a Thread object. One that does not exist yet reads as NEW.
func (d *driver) readObject(name string, books impl.GroupSnapshot, set func(string, spec.Value)) {
	var s impl.ThreadSnapshot
	t := d.trial.Thread(name)
	if t != nil {
		s = t.Snapshot()
	}
	if s.Eetop != nil {
		if id := s.Eetop.Snapshot().OSThreadID; id != 0 && !slices.Contains(d.bound[name], id) {
			d.bound[name] = append(d.bound[name], id)
		}
	}
	set("natives", spec.Int(len(d.bound[name])))
	set("constructed", spec.Bool(t != nil))
	set("threadStatus", s.Status.Value())
	set("getState()", s.Status.State())
	set("eetop", spec.Bool(s.Eetop != nil))
	set("isAlive()", spec.Bool(s.Alive))
	set("isInterrupted()", spec.Bool(s.Interrupted))
	set("group", spec.Bool(s.Group != nil))
	set("daemon", spec.Bool(s.Daemon))
	set("priority", spec.Int(s.Priority))
	set("stillborn", spec.Bool(s.Stillborn))
	others := slices.DeleteFunc(slices.Clone(books.Members), func(member *impl.Thread) bool { return member == t })
	set("entries", spec.Int(len(books.Members)-len(others)))
}

func (d *driver) readNative(name string, set func(string, spec.Value)) {
	var s impl.EnvSnapshot
	if e := d.envs[name]; e != nil {
		s = e.Snapshot()
		set("permit", spec.Bool(s.Permit))
	}
	switch {
	case s.Freed:
		set("jt", "freed")
	case s.Listed || s.OSState != spec.OSNone:
		set("jt", "live")
	default:
		set("jt", spec.None)
	}
	set("usedAfterFree", spec.Bool(s.UsedAfterFree))
	set("osState", s.OSState.Value())
	set("vmState", s.VMState.Value())
	// A second OS thread is listed before it is bound, on some VMs.
	lists := func(e *impl.Env) bool { return e.Name() == name && e.Snapshot().Listed }
	set("listed", spec.Bool(s.Listed || slices.ContainsFunc(d.trial.VM.Envs(), lists)))
	set("attaching", spec.Bool(s.Attaching))
	set("exiting", spec.Bool(s.Exiting))
	set("suspended", spec.Bool(s.Suspended))
	set("stopQueued", spec.Bool(s.StopQueued))
	set("pendingStop", spec.Bool(s.PendingStop))
}
