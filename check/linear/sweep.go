package linear

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// Porcupine keeps a set of all the points for each order that it tries, and tries every order of
// overlapping queries. A sweep judges the parts that this makes too large or too slow. It cuts the
// history at each return, and carries over only what the orders so far differ in: the state, and
// which of the points that are still open they have passed. Where nothing overlaps that is one order.

// order stands for the legal orders of the points so far that agree in their state and their marks.
type order struct {
	state contract.State
	// marks has, sorted, the open points that the order has passed or may leave out.
	marks []mark
	// last has the calls passed last, latest first.
	last [callsShown + 1]*spec.Record
}

// mark is twice a point's index if the point has been passed. It is one more if the point could have
// been passed with no effect: it may then be left out, or still be passed where it has one.
type mark int32

func passed(point int32) mark { return mark(2 * point) }

func harmless(point int32) mark { return mark(2*point + 1) }

func (o *order) has(m mark) bool { _, has := slices.BinarySearch(o.marks, m); return has }

// without forgets a point. The marks may be shared, so they are never changed in place.
func (o order) without(point int32) order {
	if o.has(passed(point)) || o.has(harmless(point)) {
		o.marks = slices.DeleteFunc(slices.Clone(o.marks), func(m mark) bool { return int32(m/2) == point })
	}
	return o
}

func (o order) with(m mark) order {
	o = o.without(int32(m / 2))
	i, _ := slices.BinarySearch(o.marks, m)
	o.marks = slices.Insert(slices.Clip(o.marks), i, m)
	return o
}

func (o *order) note(r *spec.Record) {
	i := slices.Index(o.last[:callsShown], r)
	if i < 0 {
		i = callsShown
	}
	copy(o.last[1:], o.last[:i])
	o.last[0] = r
}

// orders is a set that keeps its order.
type orders struct {
	list  []order
	index map[string][]contract.State // by marks; made only once the list is long
}

func (set *orders) add(o order) {
	const long = 8
	if len(set.list) < long {
		if !slices.ContainsFunc(set.list, func(old order) bool { return slices.Equal(old.marks, o.marks) && old.state.Equal(o.state) }) {
			set.list = append(set.list, o)
		}
		return
	}
	if set.index == nil {
		set.index = map[string][]contract.State{}
		for _, old := range set.list {
			set.index[old.key()] = append(set.index[old.key()], old.state)
		}
	}
	if key := o.key(); !slices.ContainsFunc(set.index[key], o.state.Equal) {
		set.index[key], set.list = append(set.index[key], o.state), append(set.list, o)
	}
}

func (set *orders) clear() { set.list, set.index = set.list[:0], nil }

func (o *order) key() string {
	key := make([]byte, 0, 4*len(o.marks))
	for _, m := range o.marks {
		key = binary.LittleEndian.AppendUint32(key, uint32(m))
	}
	return string(key)
}

type sweep struct {
	points []*contract.Point // by Call
	// open has the points that have been called and have not returned, by Return, latest first.
	open        []int32
	tried, next orders
	// width is how many orders are tried at one cut, and narrowed says that there were more.
	width    int
	narrowed bool
	steps    int
}

// What a sweep may try: orders at one cut, and points for each part and each of its points.
const (
	firstWidth, lastWidth, widening     = 16, 1 << 16, 16
	spareSweepSteps, sweepStepsPerPoint = 20_000_000, 100
)

// judgeBySweep begins narrow, since to pass needs only one order, and widens while it finds none.
// The finding says where the orders ran out. It stands only if the verdict is Fail.
func judgeBySweep(ctx context.Context, part contract.Part) (spec.Verdict, Finding) {
	s := &sweep{points: slices.Clone(part.Points), steps: spareSweepSteps + sweepStepsPerPoint*len(part.Points)}
	slices.SortStableFunc(s.points, func(a, b *contract.Point) int { return cmp.Compare(a.Call, b.Call) })
	for s.width = firstWidth; ; s.width *= widening {
		stuck, best := s.run(ctx, part.Initial)
		if stuck == nil {
			return spec.Pass, Finding{}
		}
		if f := explain(part.Name, stuck, best); s.steps < 0 || s.narrowed && s.width >= lastWidth {
			return spec.Incomplete, f
		} else if !s.narrowed {
			return spec.Fail, f
		}
	}
}

// run returns the first point that no order passes in time, or nil, and the order that came furthest.
func (s *sweep) run(ctx context.Context, initial contract.State) (stuck *contract.Point, best order) {
	s.open, s.narrowed = s.open[:0], false
	now := []order{{state: initial}}
	for called := 0; called < len(s.points) || len(s.open) > 0; {
		// Intervals are closed, so a call comes before a return with the same stamp.
		if called < len(s.points) && (len(s.open) == 0 || s.points[called].Call <= s.points[s.open[len(s.open)-1]].Return) {
			s.call(int32(called), now)
			called++
			continue
		}
		point := s.open[len(s.open)-1]
		if s.cut(ctx, point, now); len(s.next.list) == 0 || s.steps < 0 {
			return s.points[point], slices.MaxFunc(s.tried.list, func(a, b order) int { return len(a.marks) - len(b.marks) })
		}
		s.open, now = s.open[:len(s.open)-1], append(now[:0], s.next.list...)
	}
	return nil, order{}
}

func (s *sweep) call(point int32, now []order) {
	i, _ := slices.BinarySearchFunc(s.open, s.points[point].Return, func(open int32, stamp int64) int { return cmp.Compare(stamp, s.points[open].Return) })
	s.open = slices.Insert(s.open, i, point)
	for j := range now {
		now[j] = s.settle(now[j], point)
	}
}

// apply counts as more steps where many points are open, since states and marks then grow long.
func (s *sweep) apply(o order, point int32) (contract.State, bool) {
	s.steps -= 1 + len(s.open)/32
	return o.state.Apply(s.points[point])
}

// settle marks an open point if to pass it now would change nothing. That is how queries commute:
// one that holds is passed at once, and no order is tried without it.
func (s *sweep) settle(o order, point int32) order {
	if o.has(passed(point)) || o.has(harmless(point)) {
		return o
	}
	p := s.points[point]
	switch state, ok := s.apply(o, point); {
	case !ok || !state.Equal(o.state):
		return o
	case p.Reads():
		o.note(p.Record)
		return o.with(passed(point))
	}
	return o.with(harmless(point))
}

// cut finds the orders in which a point that returns has been passed, after any of the other open ones.
func (s *sweep) cut(ctx context.Context, point int32, now []order) {
	s.tried.clear()
	s.next.clear()
	for _, o := range now {
		s.tried.add(o)
	}
	for i := 0; i < len(s.tried.list) && s.steps >= 0; i++ {
		o := s.tried.list[i]
		if ctx.Err() != nil {
			s.steps = -1
		}
		if o.has(passed(point)) || o.has(harmless(point)) {
			done := o.without(point)
			if o.has(harmless(point)) {
				done.note(s.points[point].Record)
			}
			s.next.add(done)
		}
		if !o.has(passed(point)) {
			s.branch(o, point)
		}
	}
	if len(s.next.list) > s.width {
		s.next.list, s.narrowed = s.next.list[:s.width], true
	}
}

// branch tries each open point next, the most urgent first. The one that returns is always tried.
func (s *sweep) branch(o order, returning int32) {
	for _, point := range slices.Backward(s.open) {
		if o.has(passed(point)) || s.steps < 0 {
			continue
		}
		state, ok := s.apply(o, point)
		if !ok || state.Equal(o.state) {
			continue
		}
		if point != returning && len(s.tried.list) >= 2*s.width {
			s.narrowed = true
			return
		}
		next := o.with(passed(point))
		next.state = state
		next.note(s.points[point].Record)
		for _, other := range s.open {
			next = s.settle(next, other)
		}
		s.tried.add(next)
	}
}
