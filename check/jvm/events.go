package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// run is one trial, put together from the lines that the harness sends.
type run struct {
	trial.Trial
	code *generator
	// calls finds a record of the history by its call stamp.
	calls  map[int64]int
	spoilt bool
	// values has what was last assigned to each name, in a VM that exits.
	values map[string]spec.Value

	// Of a replay:
	throws  []string
	broken  []spec.InvariantName
	skipped []int
	// passed counts the holds that were passed, in a VM that exits.
	passed   int
	partedAt int
	parted   string
}

func (l *launch) newRun() *run {
	r := &run{code: l.code, calls: map[int64]int{}, values: map[string]spec.Value{}}
	r.History = trial.Header(l.code.Scenario, l.vm)
	r.History.Source += " on " + l.kit.Build
	return r
}

// harnessCalls are recorded about a thread although it makes them in no statement.
var harnessCalls = map[string]spec.Call{
	"body": {Op: spec.OpBody}, "attach": {Op: spec.OpAttach}, "detach": {Op: spec.OpDetach}, "last": {Op: spec.OpIsAlive},
	"thread":  {Op: spec.OpUncaughtException, Arg: spec.OwnHandler},
	"group":   {Op: spec.OpUncaughtException, Arg: spec.GroupHandler},
	"default": {Op: spec.OpUncaughtException, Arg: spec.DefaultHandler},
}

// event takes in a line, and reports whether it ends the trial.
func (r *run) event(line string) (whole bool, err error) {
	kind, rest, _ := strings.Cut(line, " ")
	words := strings.Fields(rest)
	number := func(i int) int {
		n, _ := strconv.Atoi(words[i])
		return n
	}
	switch is := func(k string, n int) bool { return kind == k && len(words) >= n }; {
	case is("call", 3) && number(0) < len(r.code.Threads):
		r.called(r.code.Threads[number(0)].Name, words[1], int64(number(2)))
	case is("return", 4):
		r.returned(int64(number(0)), int64(number(1)), spec.Value(words[2]), words[3])
	case is("set", 2):
		r.values[words[0]] = spec.Value(words[1])
	case is("failed", 0):
		return false, fmt.Errorf("%w: %s", ErrCrashed, rest)
	case is("spoilt", 0):
		r.spoilt = true
	case is("broken", 1):
		r.broken = append(r.broken, spec.InvariantName(words[0]))
	case is("skipped", 1):
		r.skipped = append(r.skipped, number(0))
	case is("passed", 1):
		r.passed = number(0) + 1
	case is("parted", 2):
		r.partedAt, r.parted = number(0), r.code.ownNames(words[1:])
	case is("woken", 1) && number(0) < len(r.code.Threads):
		r.Woken = append(r.Woken, r.code.Threads[number(0)].Name)
	case is("stuck", 0):
		r.Stuck = r.code.places(words)
	case is("hang", 1):
		r.Hang = r.code.ownNames(words)
		r.finish()
		return true, nil
	case is("outcome", 0):
		r.Outcome = make(spec.Outcome, len(words))
		for i, word := range words {
			r.Outcome[i] = spec.Value(word)
		}
		r.finish()
		return true, nil
	default:
		return false, fmt.Errorf("the JVM sent %.80q, which is no line of the harness", line)
	}
	return false, nil
}

// places reads pairs of a thread's number and the name of its call. One that runs has no such name.
func (g *generator) places(words []string) map[string]spec.Call {
	stuck := map[string]spec.Call{}
	for i := 0; i+1 < len(words); i += 2 {
		if n, err := strconv.Atoi(words[i]); err == nil && n < len(g.Threads) {
			stuck[g.Threads[n].Name] = cmp.Or(g.calls[words[i+1]], harnessCalls[words[i+1]])
		}
	}
	return stuck
}

// ownNames joins the words of a message, with the scenario's names for any that Java could not take.
func (g *generator) ownNames(words []string) string {
	for _, t := range g.Threads {
		for i := range words {
			if words[i] == g.java[t.Name] {
				words[i] = t.Name
			}
		}
	}
	return strings.Join(words, " ")
}

func (r *run) called(actor, name string, stamp int64) {
	c := cmp.Or(r.code.calls[name], harnessCalls[name])
	record := spec.Record{Actor: actor, Op: c.Op, Thread: cmp.Or(c.Target, actor), Arg: c.Arg, Call: stamp, Return: spec.Pending}
	if name == "last" {
		record.Actor = trial.Observer
	}
	r.calls[stamp] = len(r.History.Records)
	r.History.Records = append(r.History.Records, record)
}

func (r *run) returned(called, stamp int64, result spec.Value, frame string) {
	i, known := r.calls[called]
	if !known {
		return
	}
	record := &r.History.Records[i]
	record.Return, record.Result = stamp, result
	if frame != "-" {
		c := spec.Call{Op: record.Op, Target: record.Thread, Arg: record.Arg}
		if c.Op == spec.OpSleep {
			c.Target = ""
		}
		r.throws = append(r.throws, fmt.Sprintf("%s: %s threw %s from %s", record.Actor, c, result, frame))
	}
}

func (r *run) finish() {
	slices.SortStableFunc(r.History.Records, func(a, b spec.Record) int { return cmp.Compare(a.Call, b.Call) })
	// In a VM that exits, nobody is left to notice a record that ThreadDeath tore.
	if r.spoilt || r.code.exits && r.code.Calls(spec.OpStop) {
		r.History = nil
	}
}

// exited ends the trial of a VM that has exited, which is when the call that ended it returns.
func (r *run) exited(status int) {
	var last int64
	for _, record := range r.History.Records {
		if last = max(last, record.Call); record.Return != spec.Pending {
			last = max(last, record.Return)
		}
	}
	// If several calls have that status, a halt promises least, and an exit less than destroyJavaVM.
	for _, op := range []spec.Op{spec.OpRuntimeHalt, spec.OpSystemExit, spec.OpDestroyJavaVM} {
		ended := func(c spec.Record) bool { return c.Op == op && c.Return == spec.Pending && endsWith(op, c.Arg, status) }
		if i := slices.IndexFunc(r.History.Records, ended); i >= 0 {
			r.History.Records[i].Return, r.History.Records[i].Result = last+1, spec.OK
			break
		}
	}
	r.Outcome = spec.Outcome{}
	for _, e := range r.code.Observables() {
		initial := spec.None
		if v := r.code.Variable(e.Name); v != nil {
			initial = v.Initial
		} else if e.Name == spec.ExitStatus {
			initial = spec.Int(status)
		}
		r.Outcome = append(r.Outcome, cmp.Or(r.values[r.code.java[e.Name]], initial))
	}
	r.finish()
}
