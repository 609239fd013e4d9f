package statemachine

import (
	"fmt"
	"slices"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/compile"
	"example.com/threadlife/statemachine/internal/flat"
	"example.com/threadlife/statemachine/internal/reduce"
)

// Machine is a scenario compiled onto a protocol. It is safe for concurrent use.
type Machine struct {
	protocol *Protocol
	scenario *spec.Scenario
	compiled *compile.Machine
	// flat is the compiled machine, or a copy of it whose steps clear dead locals.
	flat      *flat.Machine
	reduction reduce.Reduction
	loops     func() *reduce.Loops
}

// State is a bit-packed state of a [Machine].
type State []uint64

// Key is equal for equal states of one machine.
func (s State) Key() string { return flat.Key(s) }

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
	// Acquires says that the move takes a lock, or its turn in a queue.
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
func (m *Machine) Invariants() []spec.Invariant { return slices.Clone(m.flat.Invariants) }

// Claims lists the scenario's claims for this protocol.
func (m *Machine) Claims() []spec.Claim {
	claims := make([]spec.Claim, len(m.flat.Program.Claims))
	for i, c := range m.flat.Program.Claims {
		claims[i] = c.Claim
	}
	return claims
}

// Initial is the state before any step.
func (m *Machine) Initial() State { return m.flat.Initial() }

// Moves lists the steps that can happen, by thread in the order of declaration.
func (m *Machine) Moves(s State) (moves []Move) {
	for t := range m.flat.Enabled(s, m.flat.Processes...) {
		moves = append(moves, m.move(t, s))
	}
	return moves
}

func turnOf(t *flat.Transition) Turn { return Turn{t.From.Process.Name, t.From.Line.Name, t.Choice} }

func (m *Machine) move(t *flat.Transition, s State) Move {
	move := Move{Turn: turnOf(t), Next: m.flat.Next(t, s), Breaks: m.flat.Broken(t.Checks, s), Acquires: t.InTurn()}
	if st := t.From.Line.Source; slices.Contains(move.Breaks, ValueRange) {
		move.Err = fmt.Errorf("%s: a value leaves 0 to 255 in %q", m.flat.Program.Place(st), st.Text)
	}
	for _, r := range t.Returns {
		move.Returns = append(move.Returns, Return{r.Call, ir.Unmarked(r.Result.Eval(s))})
	}
	return move
}

// Take makes one move, and reports whether it can happen.
func (m *Machine) Take(s State, turn Turn) (Move, bool) {
	if t := m.transition(s, turn); t != nil {
		return m.move(t, s), true
	}
	return Move{}, false
}

// transition is nil if the move cannot happen.
func (m *Machine) transition(s State, turn Turn) *flat.Transition {
	if p := m.flat.Process(turn.Actor); p != nil {
		for t := range m.flat.Enabled(s, p) {
			if turnOf(t) == turn {
				return t
			}
		}
	}
	return nil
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
		case m.flat.Process(turn.Actor) == nil:
			return moves, fmt.Errorf("step %d (%s): the scenario has no such thread", i+1, turn)
		case !ok:
			return moves, fmt.Errorf("step %d (%s) cannot happen: %s %s", i+1, turn, turn.Actor, m.Position(s, turn.Actor))
		}
		moves, s = append(moves, move), move.Next
	}
	return moves, nil
}

// Fate judges a state.
func (m *Machine) Fate(s State) Fate {
	switch {
	case m.flat.Exited(s):
		return Exited
	case slices.ContainsFunc(m.flat.Processes, func(p *flat.Process) bool { return p.At(s).MustMove(s) }):
		return Running
	case slices.ContainsFunc(m.flat.Processes, func(p *flat.Process) bool { return !p.At(s).Resting() }):
		return Deadlocked
	}
	return AtRest
}

// Broken lists the invariants that a state breaks by being final: progress, or those judged at rest.
func (m *Machine) Broken(s State) []spec.InvariantName {
	switch m.Fate(s) {
	case Deadlocked:
		return []spec.InvariantName{spec.Progress}
	case AtRest:
		return m.flat.Broken(m.flat.AtRest, s)
	case Running, Exited:
	}
	return nil
}

// Outcome is the scenario's observables in a state.
func (m *Machine) Outcome(s State) spec.Outcome {
	o := make(spec.Outcome, len(m.flat.Observables))
	for i, t := range m.flat.Observables {
		o[i] = ir.Unmarked(t.Eval(s))
	}
	return o
}

// Decides reports whether a state settles one of [Machine.Claims]: as a witness of possible and
// reachable, or as a counterexample to never, always and invariant. A violates claim is settled
// only by a state that fits its Where. Decides does not ask whether the state is final.
func (m *Machine) Decides(claim int, s State) bool { return m.flat.Decides(claim, s) }
