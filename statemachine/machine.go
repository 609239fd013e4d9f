package statemachine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/threadlife/spec"
)

// Machine is a scenario compiled onto a protocol. It is safe for concurrent use.
type Machine struct {
	protocol *Protocol
	scenario *spec.Scenario

	entities    map[string]*entity
	named       map[string]*variable
	called      []spec.Op
	variables   []*variable
	halted      *variable
	processes   []*process
	nodes       []*node
	transitions []*transition
	words       int
	chunks      map[*entity][]place

	invariants  []spec.Invariant
	atRest      []check
	claims      []spec.Claim
	claimed     []*term
	watched     []int // the claims about all states
	observables []*term

	mayLoop func() bool

	// Set by Reduced.
	dead     [][]*variable // by node: the locals that no later step reads
	ample    *ample
	symmetry []class

	// Used while compiling.
	blocks    map[*spec.Block]*operation
	compiling *instruction
	statement *spec.Statement
	positions int
}

// State is a bit-packed state of a [Machine].
type State []uint64

// Key is equal for equal states of one machine.
func (s State) Key() string {
	key := make([]byte, 0, 8*maxWords)
	for _, word := range s {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

// Turn names a move: who takes which step, and which way.
type Turn struct {
	Actor  string        `json:"actor"`
	Step   spec.StepName `json:"step"`
	Choice spec.Choice   `json:"choice,omitempty"`
}

// String spells the turn as a schedule file does.
func (t Turn) String() string {
	if t.Choice != "" {
		return fmt.Sprintf("%s %s %s", t.Actor, t.Step, t.Choice)
	}
	return t.Actor + " " + string(t.Step)
}

// Move is a step that can happen.
type Move struct {
	Turn
	// Next is the state after it. If the move breaks an invariant, the path ends there.
	Next   State
	Breaks []spec.InvariantName
	// Err is set if the scenario's arithmetic leaves 0 to 255. The move then breaks [ValueRange].
	Err error
	// Acquires says that the move takes a lock.
	Acquires bool
	// Returns lists the scenario's calls that the move completes.
	Returns []Return
}

// Return is a completed call of the scenario.
type Return struct {
	Call   spec.Call
	Result spec.Value
}

// Fate says whether a run has ended, and how.
type Fate int

// The fates. A fault can still happen in any but Exited, and so lead on to other states.
const (
	Running    Fate = iota
	AtRest          // every thread has ended or never began
	Exited          // the VM has exited
	Deadlocked      // some thread has not ended, and none has to move
)

// Protocol is what the machine was compiled from.
func (m *Machine) Protocol() *Protocol { return m.protocol }

// Scenario is what the machine was compiled from.
func (m *Machine) Scenario() *spec.Scenario { return m.scenario }

// Invariants lists all that the machine is held to, progress included.
func (m *Machine) Invariants() []spec.Invariant { return slices.Clone(m.invariants) }

// Claims lists the scenario's claims for this protocol.
func (m *Machine) Claims() []spec.Claim { return slices.Clone(m.claims) }

// Initial is the state before any step.
func (m *Machine) Initial() State { return make(State, m.words) }

func (p *process) at(s State) *node { return p.nodes[p.pc.get(s)] }

func (m *Machine) exited(s State) bool { return m.halted.get(s) != 0 }

// Moves lists the steps that can happen, by thread in the order of declaration.
func (m *Machine) Moves(s State) (moves []Move) {
	for _, p := range m.processes {
		moves = m.appendMoves(moves, p, s)
	}
	return moves
}

func (m *Machine) appendMoves(moves []Move, p *process, s State) []Move {
	if m.exited(s) {
		return moves
	}
	for _, t := range p.at(s).out {
		if !t.guard.holds(s) {
			continue
		}
		move := Move{Turn: Turn{p.name, t.from.line.name, t.choice}, Next: slices.Clone(s), Acquires: t.acquires != nil}
		m.effect(t, s, func(b place, n int) { b.set(move.Next, n) })
		for _, c := range t.checks {
			if !c.holds.holds(s) {
				move.Breaks = include(move.Breaks, m.invariants[c.invariant].Name)
			}
		}
		if st := t.from.line.source; slices.Contains(move.Breaks, ValueRange) {
			move.Err = fmt.Errorf("%s: a value leaves 0 to 255 in %q", m.place(st), st.Text)
		}
		for _, r := range t.returns {
			move.Returns = append(move.Returns, Return{r.call, r.result.eval(s)})
		}
		moves = append(moves, move)
	}
	return moves
}

// effect lists the stores of a transition taken in s.
func (m *Machine) effect(t *transition, s State, store func(place, int)) {
	store(t.from.process.pc, t.to.index)
	for _, a := range t.assigns {
		// A counter out of range keeps its value; the check on it ends the path.
		if i := slices.Index(a.v.domain, a.value.eval(s)); i >= 0 {
			store(a.v.place, i)
		}
	}
	if m.dead != nil {
		for _, v := range m.dead[t.to.id] {
			store(v.place, 0)
		}
	}
}

// Take makes one move, and reports whether it can happen.
func (m *Machine) Take(s State, turn Turn) (Move, bool) {
	if p := m.process(turn.Actor); p != nil {
		for _, move := range m.appendMoves(nil, p, s) {
			if move.Turn == turn {
				return move, true
			}
		}
	}
	return Move{}, false
}

// Follow makes the moves of a schedule from the initial state.
// If one cannot happen, it returns those before it and an error that says why.
func (m *Machine) Follow(schedule []Turn) (moves []Move, err error) {
	s := m.Initial()
	for i, turn := range schedule {
		move, ok := m.Take(s, turn)
		switch {
		case i > 0 && len(moves[i-1].Breaks) > 0:
			return moves, fmt.Errorf("step %d (%s) comes after %s is broken", i+1, turn, moves[i-1].Breaks[0])
		case m.process(turn.Actor) == nil:
			return moves, fmt.Errorf("step %d (%s): the scenario has no such thread", i+1, turn)
		case !ok:
			return moves, fmt.Errorf("step %d (%s) cannot happen: %s %s", i+1, turn, turn.Actor, m.Position(s, turn.Actor))
		}
		moves, s = append(moves, move), move.Next
	}
	return moves, nil
}

func (m *Machine) process(name string) *process {
	if i := slices.IndexFunc(m.processes, func(p *process) bool { return p.name == name }); i >= 0 {
		return m.processes[i]
	}
	return nil
}

func (n *node) mustMove(s State) bool {
	return slices.ContainsFunc(n.out, func(t *transition) bool { return !t.optional() && t.guard.holds(s) })
}

func (n *node) resting() bool { return n.line == nil || n.line.idle }

// Fate judges a state.
func (m *Machine) Fate(s State) Fate {
	switch {
	case m.exited(s):
		return Exited
	case slices.ContainsFunc(m.processes, func(p *process) bool { return p.at(s).mustMove(s) }):
		return Running
	case slices.ContainsFunc(m.processes, func(p *process) bool { return !p.at(s).resting() }):
		return Deadlocked
	}
	return AtRest
}

// Broken lists the invariants that a state breaks by being final: progress, or those judged at rest.
func (m *Machine) Broken(s State) (broken []spec.InvariantName) {
	switch m.Fate(s) {
	case Deadlocked:
		return []spec.InvariantName{spec.Progress}
	case AtRest:
		for _, c := range m.atRest {
			if !c.holds.holds(s) {
				broken = include(broken, m.invariants[c.invariant].Name)
			}
		}
	}
	return broken
}

// Outcome is the scenario's observables in a state.
func (m *Machine) Outcome(s State) spec.Outcome {
	o := make(spec.Outcome, len(m.observables))
	for i, t := range m.observables {
		o[i] = t.eval(s)
	}
	return o
}

// Decides reports whether a state settles one of [Machine.Claims]: as a witness of possible and
// reachable, or as a counterexample to never, always and invariant. A violates claim is settled
// only by a state that fits its Where. Decides does not ask whether the state is final.
func (m *Machine) Decides(claim int, s State) bool {
	c := &m.claims[claim]
	return (c.Kind != spec.Violates || c.Where != nil) && m.claimed[claim].holds(s) != (c.Kind == spec.Always || c.Kind == spec.Invariably)
}
