package contract

import (
	"slices"
	"strings"
)

// State is all that a thread or monitor may be in, after some points.
type State struct {
	object *object
	// may leaves out any state that another of them reaches by hidden steps alone.
	may []state
}

type state struct {
	phase                                phase
	interrupted, permit, stopped, daemon bool
	// A thread that is suspended may run on until it has halted.
	suspended, halted bool
	// hooked says that it is a shutdown hook.
	hooked bool
	// early says that one of JamVM's locks has been seen to make it leave NEW before its time.
	early    bool
	priority int
	// owner holds the object's monitor.
	owner *object
	// stages has a byte for each slot: how many points the call in it has passed.
	stages string
	// skip is set by a point to pass over the rest of its call.
	skip bool
}

// skipping is the bit of a stage which says that the remaining points of its call have no effect.
const skipping = 0x40

// rule is what happens at a point. Each way changes the state, and reports whether it can be taken.
type rule struct {
	needs string
	ways  []func(*state) bool
	// passing marks the points that carry a thread through the phases which [Atomic] hides.
	passing bool
	// reads marks those that leave the state as it is.
	reads bool
}

func when(needs string, ways ...func(*state) bool) rule { return rule{needs: needs, ways: ways} }

// sees is a rule that only tests the state.
func sees(needs string, holds func(*state) bool) rule {
	return rule{needs: needs, ways: []func(*state) bool{holds}, reads: true}
}

// always is a rule that can be taken in any state of a thread that exists.
func always(change func(*state)) rule {
	return when("a thread that exists", func(s *state) bool { change(s); return true })
}

// maybe is a rule whose effect is not certain.
func maybe(r rule) rule {
	r.ways = append(slices.Clip(r.ways), func(*state) bool { return true })
	return r
}

// Apply passes a point, and reports whether that is possible.
func (from State) Apply(p *Point) (to State, ok bool) {
	to.object = from.object
	for _, s := range from.may {
		stage := s.stage(p)
		if stage&^skipping != p.index {
			continue
		}
		if stage >= skipping || p.optional {
			skipped := s
			skipped.skip = true
			to.add(skipped.after(p))
		}
		for more := stage < skipping; more; s, more = from.object.hiddenStep(s) {
			for _, way := range p.ways {
				if next := s; (p.passing || from.object.visible(s.phase)) && way(&next) {
					to.add(next.after(p))
				}
			}
		}
	}
	return to, len(to.may) > 0
}

func (s state) stage(p *Point) byte {
	if p.of == 1 || int(p.slot) >= len(s.stages) {
		return 0
	}
	return s.stages[p.slot]
}

// after counts a point as passed.
func (s state) after(p *Point) state {
	if p.of > 1 {
		stages := []byte(s.stages + strings.Repeat("\x00", max(0, int(p.slot)+1-len(s.stages))))
		if stages[p.slot] = (p.index + 1) % p.of; s.skip && stages[p.slot] > 0 {
			stages[p.slot] += skipping
		}
		s.stages = strings.TrimRight(string(stages), "\x00")
	}
	s.skip = false
	return s
}

func (from *State) add(s state) {
	if !slices.ContainsFunc(from.may, func(old state) bool { return from.object.reaches(old, s) }) {
		from.may = append(slices.DeleteFunc(from.may, func(old state) bool { return from.object.reaches(s, old) }), s)
	}
}

func (o *object) reaches(from, to state) bool {
	for more := true; more && from.phase < to.phase; {
		from, more = o.hiddenStep(from)
	}
	return from == to
}

// Equal reports whether two states of one part allow the same.
func (from State) Equal(other State) bool {
	return len(from.may) == len(other.may) && !slices.ContainsFunc(from.may, func(s state) bool { return !slices.Contains(other.may, s) })
}

// String describes the state in words.
func (from State) String() string {
	var all []string
	for _, s := range from.may {
		words := phaseNames[s.phase]
		if _, more := from.object.hiddenStep(s); more {
			words += " or later"
		}
		if s.interrupted {
			words += ", interrupted"
		}
		if s.suspended {
			words += ", suspended"
		}
		if s.owner != nil {
			words += ", locked by " + s.owner.name
		}
		if !slices.Contains(all, words) {
			all = append(all, words)
		}
	}
	return strings.Join(all, "; or ")
}
