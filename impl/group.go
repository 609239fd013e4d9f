package impl

import "slices"

// Group is a ThreadGroup. Groups do not nest.
type Group struct {
	monitor Monitor
	name    string
	handler Handler

	// The books, under the monitor. HotSpot keeps none from 21.
	members   []*Thread
	unstarted int
}

// NewGroup makes a group. Its handler, which may be nil, serves the threads that have none.
func (vm *VM) NewGroup(name string, handler Handler) *Group {
	return &Group{name: name, handler: handler}
}

// Name is the group's name.
func (g *Group) Name() string { return g.name }

// Monitor is the group's own monitor, which guards its list of members.
func (g *Group) Monitor() *Monitor { return &g.monitor }

// ActiveCount is the number of members. Up to HotSpot 17 it counts those that are not alive too.
func (g *Group) ActiveCount(e *Env) int {
	if e.vm.holder {
		e.At("activeCount.read")
		return len(g.listed(e.vm))
	}
	g.monitor.enter(e, "activeCount.lock-group")
	e.At("activeCount.read")
	count := len(g.members)
	if e.vm.classpath {
		count = len(g.living())
	}
	e.pause()
	g.monitor.exit(e, "activeCount.unlock-group")
	return count
}

// Enumerate lists the members that are alive.
func (g *Group) Enumerate(e *Env) []*Thread {
	if e.vm.holder {
		e.At("enumerate.read")
		return g.listed(e.vm)
	}
	g.monitor.enter(e, "enumerate.lock-group")
	e.At("enumerate.read")
	threads := g.living()
	e.pause()
	g.monitor.exit(e, "enumerate.unlock-group")
	return threads
}

func (g *Group) living() []*Thread {
	return slices.DeleteFunc(slices.Clone(g.members), func(t *Thread) bool { return !t.alive() })
}

func (g *Group) listed(vm *VM) []*Thread {
	return slices.DeleteFunc(vm.visibleThreads(), func(t *Thread) bool { return t.group.Load() != g })
}

func (g *Group) add(t *Thread) {
	g.members = append(g.members, t)
	g.unstarted--
}

func (g *Group) remove(t *Thread) { g.members, _ = without(g.members, t) }

func (g *Group) notifyIfEmpty(e *Env) {
	if e.At("exit.check-empty"); len(g.members) == 0 {
		g.monitor.notifyAll(e)
	}
}
