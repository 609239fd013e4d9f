package compile

import (
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/walk"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

const (
	// maxPositions bounds the nodes of all processes together.
	maxPositions = 50_000
	// maxTransitions bounds those of one node.
	maxTransitions = 4096
)

// position is a node with the cursor that it was made from.
type position struct {
	*flat.Node
	cursor
	key string
}

// expand builds a thread's graph.
func (c *compiler) expand(thread *object) {
	var positions walk.Graph[string, position]
	arrive := func(w *walker) *flat.Node {
		w.settle()
		key := w.key()
		return positions.Nodes[positions.Reach(key, func() position { return position{w.newNode(), w.cursor, key} })].Node
	}

	c.line, c.statement = nil, nil
	first := c.walkFrom(thread, cursor{}, nil)
	first.enter(thread.Life, thread)
	arrive(first)
	thread.process.Opening = first.Passes
	for _, a := range first.Assigns {
		a.Cell.Begin(a.Value.AtStart())
	}

	for _, here := range positions.All() {
		if here.Line == nil {
			continue
		}
		c.line, c.statement = here.Line, here.Source
		for _, way := range c.ways(thread, here) {
			for decisions, more := []bool(nil), true; more; {
				c.line, c.statement = here.Line, here.Source
				w := c.walkFrom(thread, here.cursor, here.Node)
				w.origin, w.decisions = here.key, decisions
				w.take(way)
				if w.To = arrive(w); !w.noNull.IsTrue() {
					c.noNull[w.Transition] = w.noNull
				}
				if here.Out = append(here.Out, w.Transition); len(here.Out) > maxTransitions {
					flat.Refuse("the step can be taken in more than %d ways", maxTransitions)
				}
				decisions, more = w.otherDecisions()
			}
		}
	}
}

func (w *walker) newNode() *flat.Node {
	if w.positions++; w.positions > maxPositions {
		flat.Refuse("with every call written out, the threads have more than %d positions", maxPositions)
	}
	n := &flat.Node{Process: w.thread.process}
	n.Process.Nodes = append(n.Process.Nodes, n)
	for _, h := range w.held {
		if !h.parted {
			n.Held = append(n.Held, h.lock)
		}
	}
	if len(w.frames) == 0 {
		return n
	}
	n.Line, n.Procedure = w.top().line(), w.top().Name
	if n.Line.Acquires != "" {
		n.Wants = w.scope().lock(n.Line.Acquires)
	}
	for _, f := range w.frames {
		if f.block {
			n.Source, n.Call = f.line().Source, f.line().Makes
		}
	}
	return n
}

// way is one way to take a step, with its guard resolved.
type way struct {
	guard       *flat.Term
	choice      spec.Choice
	picked      *object
	code        []ir.Action
	unprotected []string
	// contends says that the lock is busy, and fails that a guard follows a null reference.
	contends, fails bool
}

// ways lists those of the step at a position.
func (c *compiler) ways(thread *object, here position) (ways []way) {
	// This walker only reads, so it can share the cursor.
	line, w := here.Line, c.walkFrom(thread, cursor{}, here.Node)
	w.cursor = here.cursor
	s := w.scope()
	// test resolves a guard that is only looked at if a condition holds.
	test := func(guard *ir.Formula, reached *flat.Term) *flat.Term {
		outer := w.beginBranch()
		defer w.endBranch(outer, reached, true)
		return flat.Truth(s.formula(guard))
	}
	add := func(next way) {
		if next.unprotected = slices.Clone(w.Unprotected); !next.guard.IsFalse() {
			ways = append(ways, next)
		}
	}

	here.Awaits = test(line.Await, flat.Always)
	rest := here.Awaits
	if here.Wants != nil {
		busy := flat.Truth(flat.Read(here.Wants))
		contended := c.Lock(line.Acquires).Contended
		inside := slices.ContainsFunc(here.frames, func(f frame) bool { return f.Name == contended })
		// Nobody can see an actor's state, so it just waits. A step with ways of its own says what to do instead.
		if contended != "" && !inside && !thread.Actor && line.Ways == nil {
			add(way{guard: flat.And(rest, busy), contends: true})
		}
		rest = flat.And(rest, flat.Not(busy))
	}
	var otherwise []ir.Action
	for _, each := range line.Ways {
		switch each.Kind {
		case ir.When:
			guard := test(each.Guard, rest)
			add(way{guard: flat.And(rest, guard), code: each.Code})
			rest = flat.And(rest, flat.Not(guard))
		case ir.Otherwise:
			otherwise = each.Code
		case ir.Or:
			add(way{guard: test(each.Guard, flat.Always), choice: each.Choice, code: each.Code})
		case ir.Pick:
			open := rest
			for _, s.w = range c.threads(true) {
				guard := test(each.Guard, open)
				add(way{guard: flat.And(open, guard), choice: spec.Choice(s.w.Name), picked: s.w, code: each.Code})
				rest = flat.And(rest, flat.Not(guard))
			}
			s.w = nil
		}
	}
	add(way{guard: rest, code: otherwise})
	for i := range ways {
		ways[i].guard = flat.And(ways[i].guard, w.noNull)
	}
	add(way{guard: flat.Not(w.noNull), fails: true})
	return ways
}

func (w *walker) take(way way) {
	line, s := w.From.Line, w.scope()
	w.Guard, w.Choice, w.Unprotected, s.w = way.guard, way.choice, slices.Clone(way.unprotected), way.picked
	if line.InRange != nil {
		w.inRange[w.Transition] = s.formula(line.InRange)
	}
	switch {
	case way.fails:
		w.noNull, w.frames = flat.Never, nil
		return
	case way.contends:
		w.enter(w.Lock(line.Acquires).Contended, s.owner(line.Acquires))
		return
	case line.Acquires != "" && way.choice == "":
		w.acquire(w.From.Wants)
	case line.Releases != "":
		w.release(s.lock(line.Releases), line.ReleasesAll)
	}
	w.runLine(s, way.code)
}
