package draw

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Ambush draws a scenario in which the thread t makes one or two calls that block, while the actor a
// lies in wait for it to do so and then acts on it. A plain [Scenario] seldom meets a thread that is
// blocked, and that is where VMs differ most from what one expects.
func Ambush(pick func(n int) int, vm spec.VM, options Options) *spec.Scenario {
	d := &ambush{block: block{drawing: &drawing{Options: options, pick: pick, vm: vm}}}
	victim, actor := d.add("t", d.kind()), d.add("a", "actor")
	victim.body = d.blockings("t")
	d.victim = slices.Clone(d.obstacles)
	actor.body = slices.Concat(d.assault(), d.rescue())
	if d.rarely(4) {
		actor.body = append(actor.body, d.blockings("a")...)
	}
	if d.partner != nil {
		actor.body = slices.Insert(actor.body, 0, "u.start()")
	}
	return parse(d.text())
}

type ambush struct {
	block
	// partner is the thread u, if anybody joins it.
	partner *thread
	// obstacles has all that has been drawn, and victim those of t.
	obstacles, victim []obstacle
	suspends          bool
}

// obstacle is a way to block.
type obstacle struct {
	// code has a $ in the place of the call, whose result is kept.
	code, call string
	// monitor is the one that it enters, and release ends it.
	monitor, release string
	shows            spec.Value
}

const (
	unpark    = "LockSupport.unpark(t)"
	notifyAll = "synchronized (m) { m.notifyAll() }"
)

var obstacles = []obstacle{
	{"$", "Thread.sleep(1)", "", "", spec.TimedWaiting},
	{"$", "LockSupport.park()", "", unpark, spec.Waiting},
	{"$", "LockSupport.parkNanos(2000000)", "", "", spec.TimedWaiting},
	{"synchronized (m) { flag = true }", "", "m", "", spec.Blocked},
	{"synchronized (m) { $ }", "m.wait()", "m", notifyAll, spec.Waiting},
	{"synchronized (m) { flag = true; $ }", "m.wait()", "m", notifyAll, spec.Waiting},
	{"synchronized (m) { $ }", "m.wait(1)", "m", "", spec.TimedWaiting},
	{"synchronized (m) { $ }", "LockSupport.park()", "m", unpark, spec.Waiting},
	{"synchronized (m) { $ }", "Thread.sleep(1)", "m", "", spec.TimedWaiting},
	{"$", "u.join()", "u", "", spec.Waiting},
	{"$", "u.join(1)", "u", "", spec.TimedWaiting},
	{"$", "u.join(1)", "u", "", spec.TimedWaiting},
	{"$", "Thread.yield()", "", "", spec.Runnable},
}

func (d *ambush) add(name, keyword string) *thread {
	d.threads = append(d.threads, &thread{name: name, keyword: keyword})
	return d.threads[len(d.threads)-1]
}

func (d *ambush) kind() string {
	if !d.NoVirtual && d.vm.Release() >= 21 && d.pick(3) > 0 {
		return "virtual thread"
	}
	return "thread"
}

// keep puts a call's result in a register.
func (d *ambush) keep(call string) string { return d.register(typed{text: call}) }

// blockings is one or two ways to block, with what a thread may do to itself before and ask afterwards.
func (d *ambush) blockings(self string) (body []string) {
	if d.rarely(2) {
		body = append(body, oneOf(d.drawing, "LockSupport.unpark("+self+")", "LockSupport.unpark("+self+")", self+".interrupt()"))
	}
	for n := 1 + d.pick(2); n > 0; n-- {
		o := oneOf(d.drawing, obstacles...)
		if len(body) > 1 && d.rarely(3) {
			o = obstacles[1] // a park shows what the call before it has done to the permit
		}
		d.declareFor(o)
		d.obstacles, body = append(d.obstacles, o), append(body, strings.Replace(o.code, "$", d.keep(o.call), 1))
	}
	if d.rarely(2) {
		body = append(body, d.keep(oneOf(d.drawing, "Thread.interrupted()", "Thread.interrupted()", "t.getState()", "t.countStackFrames()")))
	}
	return body
}

func (d *ambush) declareFor(o obstacle) {
	if strings.Contains(o.code, "flag") {
		d.use("var flag = false", nil)
	}
	if o.monitor == "m" {
		d.use("lock m", nil)
	}
	if o.monitor == "u" && d.partner == nil {
		d.partner = d.add("u", d.kind())
		d.partner.body = []string{oneOf(d.drawing, "Thread.sleep(1)", "Thread.sleep(1); Thread.sleep(1)", "LockSupport.park()")}
	}
}

// assault starts t, waits for it and acts, perhaps while it holds the monitor that t needs.
func (d *ambush) assault() []string {
	o := oneOf(d.drawing, d.victim...)
	start, watch := []string{"t.start()"}, d.watch(o)
	under := func(parts ...[]string) []string {
		return []string{"synchronized (" + o.monitor + ") { " + strings.Join(slices.Concat(parts...), "; ") + " }"}
	}
	switch {
	case o.monitor == "" || d.rarely(4):
		return slices.Concat(start, watch, d.acts(""))
	case o.shows == spec.Blocked || d.rarely(5):
		o.shows = spec.Blocked
		return under(start, d.watch(o), d.acts(o.monitor))
	}
	return slices.Concat(start, watch, under([]string{d.keep("t.getState()")}, d.acts(o.monitor)))
}

// watch lies in wait: for the state that an obstacle shows, for any state but RUNNABLE, or for t's flag.
func (d *ambush) watch(o obstacle) []string {
	condition := "s == RUNNABLE"
	switch {
	case o.call != "" && strings.Contains(o.code, "flag") && o.shows != spec.Blocked:
		return []string{"while (!flag) { }"}
	case o.shows != spec.Runnable && o.code == d.victim[0].code && d.rarely(2):
		condition = "s != " + string(o.shows) + " && s != TERMINATED"
	}
	return []string{"s = t.getState()", "while (" + condition + ") { s = t.getState() }"}
}

func (d *ambush) acts(held string) (acts []string) {
	choices := []string{"t.interrupt()", "t.interrupt()", unpark, "t.getState()", "t.isInterrupted()", "Thread.sleep(1)"}
	if release := d.vm.Release(); release > 0 && release < 21 {
		choices = append(choices, "t.stop()", "t.suspend()")
	}
	if held != "" && d.rarely(2) {
		acts = append(acts, held+oneOf(d.drawing, ".notify()", ".notifyAll()"))
	}
	for n := 1 + d.pick(2); n > 0; n-- {
		act := oneOf(d.drawing, choices...)
		if act == "t.getState()" || act == "t.isInterrupted()" {
			act = d.keep(act)
		}
		acts = append(acts, act)
	}
	if d.rarely(2) { // this outlasts any timeout of t's
		acts = append(acts, "Thread.sleep(1); Thread.sleep(1)")
	}
	d.suspends = slices.Contains(acts, "t.suspend()")
	return acts
}

// rescue mostly lets the others go, since a trial that hangs is slow and shows no registers.
func (d *ambush) rescue() (body []string) {
	if d.suspends && slices.Contains(d.shared, "lock m") && d.rarely(2) {
		body = append(body, "Thread.sleep(1)", "synchronized (m) { "+d.keep("t.getState()")+" }")
	}
	if d.suspends {
		body = append(body, "t.resume()")
	}
	if d.partner != nil {
		body = append(body, "LockSupport.unpark(u)")
	}
	for _, o := range d.victim {
		if o.release != "" && !d.rarely(4) {
			body = append(body, o.release)
		}
	}
	return body
}
