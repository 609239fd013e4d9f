package linear

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/anishathalye/porcupine"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// Finding names the first call on a thread or monitor that no order of the calls explains.
type Finding struct {
	Thread string
	Record spec.Record
	// Needs is what the call needs, and State is what the longest legal order leaves the thread in.
	Needs, State string
	// After has the last calls of that order. One of them may be the call that is really wrong.
	After []spec.Record
}

const callsShown = 4

// String explains the finding in a few lines.
func (f Finding) String() string {
	text := fmt.Sprintf("thread %s: %s\n  It needs %s.\n  By then %s is %s.", f.Thread, located(f.Record), f.Needs, f.Thread, f.State)
	for _, r := range f.After {
		text += "\n    after " + located(r)
	}
	return text
}

func located(r spec.Record) string {
	if r.Line == 0 {
		return r.String()
	}
	return fmt.Sprintf("%s, line %d", r, r.Line)
}

func explain(ctx context.Context, part contract.Part) Finding {
	model, _ := newModel(context.WithoutCancel(ctx), part)
	_, info := porcupine.CheckOperationsVerbose(model, operations(part), 0)
	var longest []int
	if orders := info.PartialLinearizations()[0]; len(orders) > 0 {
		longest = slices.MaxFunc(orders, func(a, b []int) int { return cmp.Or(len(a)-len(b), slices.Compare(b, a)) })
	}
	f, state, passed := Finding{Thread: part.Name}, part.Initial, map[*contract.Point]bool{}
	for _, i := range longest {
		p := part.Points[i]
		state, _ = state.Apply(p)
		passed[p] = true
		f.After = append(slices.DeleteFunc(f.After, func(r spec.Record) bool { return r == *p.Record }), *p.Record)
		f.After = f.After[max(0, len(f.After)-callsShown):]
	}
	left := slices.DeleteFunc(slices.Clone(part.Points), func(p *contract.Point) bool { return passed[p] })
	stuck := slices.MinFunc(left, func(a, b *contract.Point) int { return cmp.Compare(a.Return, b.Return) })
	f.Record, f.Needs, f.State = *stuck.Record, stuck.Needs(), state.String()
	f.After = slices.DeleteFunc(f.After, func(r spec.Record) bool { return r == f.Record })
	return f
}
