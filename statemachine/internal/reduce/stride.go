package reduce

import (
	"slices"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/statemachine/internal/flat"
)

// A stride may always stop early, and does so past these bounds.
const (
	maxStrideSteps = 64
	maxStrides     = 16
)

// Stride is some steps of one process that a search takes as one.
type Stride struct {
	Steps []*flat.Transition
	End   flat.State
}

// Options is what one process can do in a state.
type Options struct {
	Strides []Stride
	// Must says that the process has to move. Broken has a bit for each invariant that its next step can break.
	Must   bool
	Broken uint64
	// Circles says that a stride could close a cycle of states.
	Circles bool
	// Enabled has the transitions that were found possible on the way, whether or not they end in a stride.
	Enabled []*flat.Transition

	// passed has the nodes from which the strides go on, the first of them first.
	passed  []*flat.Node
	threats facts
}

// Options works out what a process can do. Without an order, each stride is one step.
func (o *Order) Options(m *flat.Machine, p *flat.Process, s flat.State) *Options {
	n := p.At(s)
	x := &Options{passed: []*flat.Node{n}}
	if m.Exited(s) {
		return x
	}
	for _, t := range n.Out {
		if !t.Guard.Holds(s) {
			continue
		}
		broken := t.Breaks(s)
		x.Enabled, x.Must, x.Broken = append(x.Enabled, t), x.Must || !t.Optional(), x.Broken|broken
		switch {
		case broken != 0:
		case o == nil:
			x.Strides = append(x.Strides, Stride{[]*flat.Transition{t}, m.Next(t, s)})
		case slices.Contains(o.out[n.ID], t):
			o.extend(x, Stride{[]*flat.Transition{t}, m.Next(t, s)}, o.deferred[t.ID])
		}
	}
	return x
}

// goesOn reports whether a stride may go on from n. It is early while all its steps can be put off.
func (o *Order) goesOn(n *flat.Node, early bool) bool {
	return o.longest > 1 && !o.heads[n.ID] && (early || o.free[n.ID])
}

// extend adds the strides that begin with a part of one. An early part that meets a busy lock gives
// none, since it can as well be taken later.
func (o *Order) extend(x *Options, part Stride, early bool) {
	n, s := part.Steps[len(part.Steps)-1].To, part.End
	var enabled []*flat.Transition
	goesOn, must := o.goesOn(n, early) && !o.m.Exited(s) && len(part.Steps) < o.longest && len(x.Strides) < maxStrides, false
	for _, t := range o.out[n.ID] {
		if goesOn && t.Guard.Holds(s) {
			enabled, must, goesOn = append(enabled, t), must || !t.Optional(), t.Breaks(s) == 0
		}
	}
	if !goesOn || !early && !must {
		x.Strides = append(x.Strides, part)
		x.Circles = x.Circles || o.heads[part.Steps[0].From.ID] && set.All(part.Steps, o.loops.Repeats)
		return
	}
	x.passed, x.Enabled = set.Add(x.passed, n), set.Add(x.Enabled, enabled...)
	for _, t := range enabled {
		o.extend(x, Stride{append(slices.Clip(part.Steps), t), o.m.Next(t, s)}, early && o.deferred[t.ID])
	}
}

// Reads has, by node, the bits of a state on which the options of a process that stands there depend.
func (o *Order) Reads(m *flat.Machine) []flat.State {
	early, late := make([]flat.State, len(m.Nodes)), make([]flat.State, len(m.Nodes))
	for _, n := range m.Nodes {
		bits := m.Initial()
		m.Halted.Fill(bits)
		n.Process.PC.Fill(bits)
		for _, t := range n.Out {
			for _, v := range t.Reads {
				v.Fill(bits)
			}
		}
		early[n.ID], late[n.ID] = bits, slices.Clone(bits)
	}
	changed := o != nil
	add := func(bits, more flat.State) {
		for w := range bits {
			bits[w], changed = bits[w]|more[w], changed || more[w]&^bits[w] != 0
		}
	}
	for changed {
		changed = false
		for _, n := range slices.Backward(m.Nodes) {
			for _, t := range o.out[n.ID] {
				if o.goesOn(t.To, false) {
					add(late[n.ID], late[t.To.ID])
				}
				if o.deferred[t.ID] && o.goesOn(t.To, true) {
					add(early[n.ID], early[t.To.ID])
				}
			}
			add(early[n.ID], late[n.ID])
		}
	}
	return early
}
