package schedule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Judge says what a replay comes to: Fail if it reproduced the schedule's failure, Pass if it
// followed a run that shows the witness, and Incomplete if the runtime or the run did something else.
func (s *Schedule) Judge(r *Replay) (verdict spec.Verdict, finding string) {
	m, moves, err := s.Follow()
	if err != nil {
		return spec.Incomplete, "the model parts from the schedule: " + err.Error() + s.ruledOut()
	}
	run, runtime, reproduced := newRun(m, moves), "the runtime", "reproduced: "
	if s.Protocol != nil { // no runtime exists for it, so the replay was a walk
		runtime, reproduced = "the model", "reproduced in the model: "
	}
	parts := runtime + " parts from the schedule: "
	switch {
	case s.Breaks != "" && !s.isShownBy(run, len(s.Steps)):
		return spec.Incomplete, fmt.Sprintf("the run does not break %s in the model", s.Breaks) + s.ruledOut()
	case slices.Contains(r.Broken, s.Breaks):
		return spec.Fail, reproduced + fmt.Sprintf("%s is broken", s.Breaks)
	case r.Parted != "":
		return spec.Incomplete, parts + r.Parted
	case s.Breaks != "":
		return spec.Incomplete, fmt.Sprintf("%s was not seen to break %s", runtime, s.Breaks)
	case r.Broken != nil && r.Followed < len(moves) || run.ends() && r.Outcome == nil:
		return spec.Incomplete, parts + "it does not come to the same end"
	case run.ends() && !slices.Equal(r.Outcome, m.Outcome(run.end())):
		return spec.Incomplete, parts + fmt.Sprintf("it ends with %s, and the model with %s",
			s.Scenario.Describe(r.Outcome), s.Scenario.Describe(m.Outcome(run.end())))
	case s.Refutes != "" && !run.decides(s.Refutes, spec.Never, spec.Always, spec.Invariably):
		return spec.Incomplete, fmt.Sprintf("the schedule stops before it refutes the claim %q", s.Refutes) + s.ruledOut()
	case s.Refutes != "":
		return spec.Fail, reproduced + fmt.Sprintf("the claim %q fails", s.Refutes)
	}
	switch shown, understood := run.shows(s.Witness); {
	case !understood:
		return spec.Pass, fmt.Sprintf("followed, but its witness %q is no claim, outcome or window, and was not checked", s.Witness)
	case !shown:
		return spec.Incomplete, fmt.Sprintf("the run does not show its witness %q; save the schedule again", s.Witness) + s.ruledOut()
	}
	return spec.Pass, reproduced + s.Witness
}

// ruledOut ends a finding about a run that the model does not have.
func (s *Schedule) ruledOut() string {
	switch {
	case s.Protocol != nil:
		return ""
	case s.tooHard:
		return ". There are too many ways to fit it to today's model, so save it again"
	}
	return ". The model rules this run out. If an earlier release saved it, the model has been corrected since"
}

func turnsOf(moves []sm.Move) []sm.Turn {
	turns := make([]sm.Turn, len(moves))
	for i, move := range moves {
		turns[i] = move.Turn
	}
	return turns
}

// run is a schedule's moves in the model. states has the state before each, and then the last.
type run struct {
	*sm.Machine
	moves  []sm.Move
	states []sm.State
}

func newRun(m *sm.Machine, moves []sm.Move) run {
	r := run{m, moves, []sm.State{m.Initial()}}
	for _, move := range moves {
		r.states = append(r.states, move.Next)
	}
	return r
}

func (r run) end() sm.State { return r.states[len(r.moves)] }

func (r run) ends() bool { return final.HasOutcome(r.Machine, r.end()) }

// decides reports whether the run settles a claim of one of these kinds. The scenario need not make it.
func (r run) decides(text string, kinds ...spec.ClaimKind) bool {
	i := slices.IndexFunc(r.Claims(), func(c spec.Claim) bool { return c.Text == text })
	if i < 0 {
		claiming, ok := r.claiming(text)
		if r, i = claiming, len(r.Claims()); !ok || i != len(r.Claims())-1 {
			return false
		}
	}
	switch c := r.Claims()[i]; {
	case !slices.Contains(kinds, c.Kind):
		return false
	case c.OnFinalStates():
		return r.ends() && r.Decides(i, r.end())
	}
	return slices.ContainsFunc(r.states, func(s sm.State) bool { return r.Decides(i, s) })
}

// claiming makes the same moves in a scenario with one more claim.
func (r run) claiming(text string) (_ run, ok bool) {
	s, err := r.Scenario().Vocabulary.ParseScenario(r.Scenario().File, strings.NewReader(r.Scenario().Source+"\n"+text))
	if err != nil {
		return r, false
	}
	m, err := sm.Compile(r.Protocol(), s)
	if err != nil {
		return r, false
	}
	moves, err := m.Follow(turnsOf(r.moves))
	return newRun(m, moves), err == nil
}

// The three kinds of witness that explore and windows write.
var (
	claimWitness   = regexp.MustCompile(`^(possible|reachable|never|always|invariant|violates)\b`)
	outcomeWitness = regexp.MustCompile(`^(\(ends\)|\S+=\S+( \S+=\S+)*)$`)
	windowWitness  = regexp.MustCompile(`^(?:(.+) gives (\S+) in )?the \S+ window of (\S+), where (.+) disagree$`)
)

// shows reports whether the run is a witness of what the words say, and whether it can read them.
func (r run) shows(witness string) (shown, understood bool) {
	switch window := windowWitness.FindStringSubmatch(witness); {
	case outcomeWitness.MatchString(witness):
		return r.ends() && r.Scenario().Describe(r.Outcome(r.end())) == witness, true
	case claimWitness.MatchString(witness):
		return r.decides(witness, spec.Possible, spec.Reachable), true
	case window != nil:
		return r.showsWindow(sm.OpenWindow{Thread: window[3], Name: window[4]}, window[1], spec.Value(window[2])), true
	}
	return false, false
}

// showsWindow looks for the window to be open and, if a call is named, for that to give its result inside.
func (r run) showsWindow(window sm.OpenWindow, call string, result spec.Value) bool {
	open := r.OpenWindows()
	gives := func(done sm.Return) bool { return program.Spell(done.Call) == call && done.Result == result }
	for i, state := range r.states {
		if slices.Contains(open(state), window) && (call == "" || i < len(r.moves) && slices.ContainsFunc(r.moves[i].Returns, gives)) {
			return true
		}
	}
	return false
}
