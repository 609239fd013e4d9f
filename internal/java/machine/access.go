package machine

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
)

func (r *run) accessField(t *thread, in *code.Instruction, reg []value) bool {
	a, field := access{r.statics[in.Field.Owner.ID], in.Field.Index, in.Op == code.Put}, in.Field
	if in.B != code.None {
		a.object = reg[in.B].ref
	}
	// A final field can race only while it is unset or has only just been set, if its constructor lets the object out.
	plain := field.Plain && (a.writes || !field.Has(syntax.Final) || len(r.ordered) > 0 && r.ordered[r.variable(in, a.object)] ||
		r.object(a.object).fields[a.index] == value{} || r.rival(t, a) != 0)
	return r.access(t, in, a, plain, reg)
}

func (r *run) accessElement(t *thread, in *code.Instruction, reg []value) bool {
	array, index := r.object(reg[in.B].ref), reg[in.C]
	if index.n < 0 || index.n >= int64(len(array.fields)) {
		return r.raise(t, "Model.outOfBounds", index, value{n: int64(len(array.fields))})
	}
	if in.Op == code.Store && reg[in.A].ref != 0 && !r.is(reg[in.A].ref, array.class.Elem) {
		return r.raise(t, "Model.badStore")
	}
	return r.access(t, in, access{reg[in.B].ref, int32(index.n), in.Op == code.Store}, code.MayRace(t.top().method.Class), reg)
}

// variable names what an instruction accesses, in a way that holds for every object.
func (r *run) variable(in *code.Instruction, object ref) string {
	if in.Field != nil {
		return in.Field.Owner.Class.String() + "." + in.Field.Name
	}
	return r.object(object).class.String()
}

func (r *run) access(t *thread, in *code.Instruction, a access, plain bool, reg []value) bool {
	shared := a.object > 0 && a.object < young
	ordered := in.Field != nil && in.Field.Volatile || plain && len(r.ordered) > 0 && r.ordered[r.variable(in, a.object)]
	if ordered && (shared || r.Slow) && !r.point("") {
		return false
	} else if ordered && !shared {
		r.passPause()
	}
	switch {
	case !a.writes:
		reg[in.A] = r.object(a.object).fields[a.index]
	case in.Op == code.Put:
		r.edit(a.object).fields[a.index] = reg[in.C]
	default:
		r.edit(a.object).fields[a.index] = reg[in.A]
	}
	if r.walk != nil {
		r.walk.access(in, a, plain, ordered)
	}
	if a.writes {
		r.count(in, reg[in.A], a.object)
	}
	if plain && shared && !ordered {
		r.checkRace(t, in, a)
	}
	t.top().pc++
	return true
}

// rival is another thread that has an open access which conflicts with one, or 0.
func (r *run) rival(t *thread, a access) ref {
	for _, each := range r.alive {
		other := r.heap[each.Ref()].thread
		if other != t && slices.ContainsFunc(other.open, func(b access) bool { return b.object == a.object && b.index == a.index && (a.writes || b.writes) }) {
			return ref(each.Ref())
		}
	}
	return 0
}

// checkRace ends the move if an access races, and else opens it.
func (r *run) checkRace(t *thread, in *code.Instruction, a access) {
	if rival := r.rival(t, a); rival != 0 {
		var e Event
		if r.walk != nil {
			e.Owner = r.walk.thing(rival)
		}
		r.breaks(DataRace, e)
		r.Race, r.over = r.variable(in, a.object), true
		return
	}
	if recent := t.open[max(0, len(t.open)-8):]; !slices.Contains(recent, a) {
		t.open = append(t.open, a)
	}
}

func (r *run) bound(in *code.Instruction, v value) {
	if r.count(in, v, 0); r.walk != nil && v.ref != 0 {
		r.walk.add(Event{Kind: Bind, Text: in.Node.Args[0].Local.Name, Value: r.walk.datum(v, nil)})
	}
}

// valuesSeen has the values that one assignment has stored, at most one for each move.
type valuesSeen struct {
	all  map[int64]bool
	move int
}

// count looks for a counter that has no end. Small numbers are free, so most programs never get here.
func (r *run) count(in *code.Instruction, v value, owner ref) {
	const small = 16
	if v.ref > 0 && r.object(v.ref).class == r.program.String {
		v.n = r.object(v.ref).fields[0].n
	} else if -small <= v.n && v.n <= small {
		return
	}
	seen := r.values[in]
	if seen == nil {
		seen = &valuesSeen{all: map[int64]bool{}}
		r.values[in] = seen
	}
	if seen.move == r.made || r.walk != nil || r.testing {
		return
	}
	if seen.move, seen.all[v.n] = r.made, true; len(seen.all) <= r.Values {
		return
	}
	name := "an element of an array"
	if in.Op == code.Bind {
		name = in.Node.Args[0].Local.Name
	} else if in.Field != nil {
		name = r.variable(in, owner)
	}
	r.outgrow(fmt.Sprintf("%s takes more than %d values", name, r.Values), "--max-values")
}

// The last field of a class's statics has one of these, or else the thread that is initializing the class.
const (
	uninitialized = iota
	initialized
	erroneous
)

func (r *run) initialization(class *code.Class) value {
	return r.heap[r.statics[class.ID]].fields[len(class.Statics)]
}

func (r *run) setInitialization(class *code.Class, v value) {
	r.edit(r.statics[class.ID]).fields[len(class.Statics)] = v
}

func (r *run) isInitialized(class *code.Class) bool {
	state := r.initialization(class)
	return state.n == initialized || state.ref == r.self
}
