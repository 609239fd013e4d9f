// Package windows lists the spans of steps in which two views of a thread disagree, and what a
// call that lands in one of them would see.
//
// The views are the protocol's own ([sm.Watch]). All else is read off the whole state graph of a
// scenario, with no reduction. docs/review.md has the method.
package windows

import (
	"cmp"
	"context"
	"slices"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/schedule"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Options says where to look.
type Options struct {
	// Scenario is the one program to look at. By default, each way for a thread to live is
	// tried against each call.
	Scenario *spec.Scenario
	// MaxStates bounds each graph. It is 250,000 by default.
	MaxStates int64
}

// Window is the span that one step opens.
type Window struct {
	// Views names the two views that disagree, as [sm.Watch] did.
	Views  string `json:"views"`
	Thread string `json:"thread"`
	// Kinds lists the kinds of thread that have it.
	Kinds []spec.Kind `json:"kinds"`
	// After is the racing call without which it does not open. It is not set for a given scenario.
	After spec.Op `json:"after,omitempty"`
	// Opens is empty if the views disagree from the start.
	Opens  spec.StepName   `json:"opens"`
	Closes []spec.StepName `json:"closes"`
	// StaysOpen says that a run can end with the window open.
	StaysOpen bool `json:"staysOpen"`
	// The locks that the thread which opened it holds all through it, and for a part of it.
	Held       []sm.Lock `json:"held"`
	HeldInPart []sm.Lock `json:"heldInPart"`
	Calls      []*Call   `json:"calls"`
	Witness
}

// Call is what comes of a call that is ready to begin while a window is open.
type Call struct {
	// Call is spelled as in a scenario.
	Call string `json:"call"`
	// Enters says that it can take its first step inside. If not, KeptOutBy names the lock that it
	// waits for, or is empty because it cannot yet get hold of the thread.
	Enters    bool    `json:"enters"`
	KeptOutBy sm.Lock `json:"keptOutBy,omitempty"`
	// Sees lists its results when all of it runs inside. If there is none, it waits at WaitsAt.
	Sees    []Sight       `json:"sees,omitempty"`
	WaitsAt spec.StepName `json:"waitsAt,omitempty"`
	Guards  []Guard       `json:"guards,omitempty"`
	Harms   []Harm        `json:"harms,omitempty"`
}

// Harm is an invariant that breaks only after a call's step inside a window, or for certain after one.
type Harm struct {
	Breaks spec.InvariantName `json:"breaks"`
	// BegunEarlier says that the call must have begun before the window opened.
	BegunEarlier bool `json:"begunEarlier"`
	Witness
}

// Sight is one result of a call.
type Sight struct {
	Result spec.Value `json:"result"`
	Witness
}

// Guard is a step that turns a call back inside a window, and what breaks if it is dropped.
type Guard struct {
	Step  spec.StepName      `json:"step"`
	Keeps spec.InvariantName `json:"keeps"`
}

// Witness is a run that shows a window, a sight or a harm.
type Witness struct {
	// Name is unique on one VM, and fit for a file.
	Name string `json:"witness"`
	// Needs says what the simplest such program declares besides a plain thread: "via jvmti", say.
	Needs    string             `json:"needs,omitempty"`
	Schedule *schedule.Schedule `json:"-"`
}

// Report lists a protocol's windows.
type Report struct {
	VM spec.VM
	// Windows is in the order of the protocol's views.
	Windows          []*Window
	Programs, States int
	// Verdict is Incomplete if a graph was cut short, and otherwise Pass.
	Verdict spec.Verdict

	// lacks lists the methods that were not tried, since the VM does not have them.
	lacks []spec.Op
	// watches says that the protocol declares some window.
	watches bool
}

// Find lists the windows. If ctx ends, it reports those seen so far.
func Find(ctx context.Context, p *sm.Protocol, options Options) (*Report, error) {
	all := []*spec.Scenario{options.Scenario}
	r := &Report{VM: p.Name(), Verdict: spec.Pass, watches: len(p.Windows()) > 0}
	if options.Scenario == nil {
		all = nil
		for _, c := range program.Calls(p) {
			if program.Lacks(p, c.Op) {
				r.lacks = append(r.lacks, c.Op)
			}
		}
		words := sm.Vocabulary(p)
		for _, text := range program.Visits(p) {
			all = append(all, program.Observed(program.Parse("window", text, words)))
		}
	}
	for i := 0; i < len(all) && (i == 0 || ctx.Err() == nil); i++ {
		s := all[i]
		m, err := sm.Compile(p, s)
		if err != nil {
			return nil, err
		}
		g := newGraph(ctx, m, m.Initial(), cmp.Or(options.MaxStates, 250_000))
		reader := newReader(ctx, g, r)
		if options.Scenario == nil {
			reader.needs, reader.visitor = needs(s.Threads[0]), s.Threads[len(s.Threads)-1]
		}
		reader.read()
		if r.Programs, r.States = r.Programs+1, r.States+len(g.Nodes); g.cut {
			r.Verdict = spec.Incomplete
		}
	}
	if r.Programs < len(all) {
		r.Verdict = spec.Incomplete
	}
	rank := func(w *Window) int {
		return slices.IndexFunc(p.Windows(), func(views sm.Window) bool { return views.Name == w.Views })
	}
	slices.SortStableFunc(r.Windows, func(a, b *Window) int { return rank(a) - rank(b) })
	r.nameWitnesses()
	return r, nil
}

func needs(t *spec.Thread) string {
	switch {
	case t.CreateFault || t.AttachFault:
		return "with a fault"
	case t.Daemon && t.Kind != spec.Virtual && t.ViaJVMTI:
		return "daemon via jvmti"
	case t.Daemon && t.Kind != spec.Virtual:
		return "daemon"
	case t.ViaJVMTI:
		return "via jvmti"
	}
	return ""
}

// Witnesses lists the witness of every window, sight and harm.
func (r *Report) Witnesses() (all []Witness) {
	for _, w := range r.Windows {
		all = append(all, w.Witness)
		for _, c := range w.Calls {
			for _, s := range c.Sees {
				all = append(all, s.Witness)
			}
			for _, h := range c.Harms {
				all = append(all, h.Witness)
			}
		}
	}
	return all
}
