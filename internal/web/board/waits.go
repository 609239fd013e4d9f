package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// wait has words for the await of a built-in step, in which {t} is the object of the call. They
// are used only if the step reads no fields but these, since a user's protocol may have changed it.
type wait struct{ fields, words string }

var (
	aNotify   = wait{"waitingOn interrupted carrierInterrupted suspended vstate", "a notify on {t}"}
	anUnpark  = wait{"permit interrupted vstate carrierPermit carrierInterrupted", "an unpark or an interrupt"}
	noReaders = wait{"pins", "other threads to finish using its JavaThread"}
)

var waits = map[spec.StepName]wait{
	"start.await-child":        {"osState threadStatus", "the new OS thread to report that it is ready"},
	"child.await-parent":       {"wakeup", "the go-ahead from the thread that starts it"},
	"find.thread":              {"findable", "{t} to be findable"},
	"exit.free":                noReaders,
	"attach.free":              noReaders,
	"wait.park":                aNotify,
	"awaitUnmounted.wait":      aNotify,
	"park.wait":                anUnpark,
	"virtual-park.wait":        anUnpark,
	"virtual-park.wait-pinned": anUnpark,
	"mount.resume":             {"busyCarriers", "a free carrier"},
	"stop.await":               {"pendingStop vmState", "{t} to notice the stop"},
	"suspend.await":            {"suspended vmState", "{t} to notice the suspend"},
	"destroy.wait":             {"notified", "word that the last other non-daemon thread has ended"},
	"actor.await-services":     {"threadStatus", "the VM's service threads to begin"},
}

// waitsFor completes "waits for" in words for a student. It is empty if the thread does not wait.
func waitsFor(m *sm.Machine, s sm.State, thread string, p sm.Position) string {
	if p.WaitsFor == "" {
		return ""
	}
	for _, cell := range p.Awaited {
		if holder := string(cell.Value); m.Scenario().Thread(holder) != nil && slices.Contains(m.Position(s, holder).Holds, sm.Lock(cell.Name)) {
			return fmt.Sprintf("%s, which %s holds", cmp.Or(sharedSpots[cell.Name].label, cell.Name), holder)
		}
	}
	w, known := waits[p.Step]
	switch {
	case slices.Contains(p.Awaited, sm.Cell{Name: thread + ".suspended", Value: spec.True}) && p.Step != "suspend.await":
		return "another thread to resume it"
	case !known || !set.All(p.Awaited, w.reads):
		return anyChange(m, p)
	case (w == aNotify || w == anUnpark) && p.Call.Op.EndsVM():
		return "a shutdown hook to end"
	case (w == aNotify || w == anUnpark) && p.Call.Op == spec.OpJoin:
		if m.Position(s, p.Call.Target).Step == "" {
			return "a wake-up, although " + p.Call.Target + " has ended"
		}
		return p.Call.Target + " to end"
	}
	return strings.ReplaceAll(w.words, "{t}", object(p))
}

func (w wait) reads(cell sm.Cell) bool {
	_, field, _ := strings.Cut(cell.Name, ".")
	return slices.Contains(strings.Fields(w.fields), field)
}

// object names what a call is about. A thread looks for its object before the call has begun.
func object(p sm.Position) string {
	if p.Statement == nil {
		return "it"
	}
	return cmp.Or(p.Call.Target, p.Statement.Call.Target, "it")
}

// anyChange is for a wait of a user's own. It calls the fields what the picture calls them.
func anyChange(m *sm.Machine, p sm.Position) string {
	if len(p.Awaited) == 0 {
		return p.WaitsFor
	}
	return "a change to " + strings.Join(set.Names(p.Awaited, func(cell sm.Cell) string {
		return fmt.Sprintf("%s (now %s)", place(m, cell).Name, cell.Value)
	}), " or ")
}
