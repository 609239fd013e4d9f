package linear_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/search"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// A contract that accepts too much would pass every test above. Here one result at a time is
// changed to make an outcome that the model forbids, and the contract has to notice.
func TestContractIsNearlyAsTightAsTheModel(t *testing.T) {
	altered, refused := 0, 0
	for _, s := range scenarios.All() {
		for _, vm := range s.VMs {
			m := testkit.Must(vms.Compile(s, vm))
			model := search.Explore(t.Context(), m, search.Options{})
			if len(model.Violations) > 0 {
				continue
			}
			h, end := walk(m, bursts(rand.New(rand.NewPCG(1, 0))))
			for _, forged := range forgeries(h, m.Outcome(end), model) {
				if altered++; linear.Check(t.Context(), forged, linear.Options{}).Verdict == spec.Fail {
					refused++
				} else {
					t.Logf("%s on %s accepts %s", s.Name, vm, forged.Source)
				}
			}
		}
	}
	t.Logf("refused %d of %d", refused, altered)
	if altered < 300 || refused*100 < altered*95 {
		t.Errorf("the contract refuses only %d of %d forged histories", refused, altered)
	}
}

var alternatives = [][]spec.Value{
	{spec.True, spec.False}, {spec.Group, spec.Null}, {"0", "1", "2", "5"},
	{spec.New, spec.Runnable, spec.Blocked, spec.Waiting, spec.TimedWaiting, spec.Terminated},
	{spec.OK, spec.IllegalThreadState, spec.Interrupted, spec.NullPointer},
}

// forgeries changes the result of each call that alone sets a register.
func forgeries(h *spec.History, outcome spec.Outcome, model *search.Result) (forged []*spec.History) {
	s := model.Machine.Scenario()
	for _, thread := range s.Threads {
		calls := slices.DeleteFunc(slices.Clone(thread.Body), func(st spec.Statement) bool { return st.Kind != spec.Invoke })
		var own []int
		for i, r := range h.Records {
			if r.Actor == thread.Name && r.Op != spec.OpBody && r.Op != spec.OpAttach && r.Op != spec.OpDetach {
				own = append(own, i)
			}
		}
		if len(calls) != len(thread.Body) || len(own) != len(calls) {
			continue
		}
		for n, st := range calls {
			register, was := slices.Index(s.Registers, st.Dest), h.Records[own[n]].Result
			kind := slices.IndexFunc(alternatives, func(values []spec.Value) bool { return slices.Contains(values, was) })
			if register < 0 || kind < 0 {
				continue
			}
			for _, value := range alternatives[kind] {
				changed := slices.Clone(outcome)
				changed[register] = value
				if slices.ContainsFunc(model.Outcomes, func(o spec.Outcome) bool { return slices.Equal(o[:len(s.Registers)], changed[:len(s.Registers)]) }) {
					continue
				}
				copied := *h
				copied.Records = slices.Clone(h.Records)
				copied.Records[own[n]].Result = value
				copied.Source = copied.Records[own[n]].String()
				forged = append(forged, &copied)
			}
		}
	}
	return forged
}

// A forger changes the record at an index of a run that came to its end, in a scenario that cannot
// hang. It reports whether that record suits it.
type forger func(h *spec.History, i int) bool

func find(h *spec.History, is func(spec.Record) bool) *spec.Record {
	if i := slices.IndexFunc(h.Records, is); i >= 0 {
		return &h.Records[i]
	}
	return nil
}

func byOp(op spec.Op) func(spec.Record) bool { return func(r spec.Record) bool { return r.Op == op } }

func lastQuery(h *spec.History, thread string) *spec.Record {
	return find(h, func(r spec.Record) bool { return r.Actor == trial.Observer && r.Thread == thread })
}

// exitsEarly reports whether System.exit or Runtime.halt is called, which may cut any call short.
func exitsEarly(h *spec.History) bool {
	return find(h, func(r spec.Record) bool { return r.Op == spec.OpSystemExit || r.Op == spec.OpRuntimeHalt }) != nil
}

// isUserBody reports whether a record is the body of a thread that the VM's exit waits for.
func isUserBody(h *spec.History, r spec.Record) bool {
	destroy, about := find(h, byOp(spec.OpDestroyJavaVM)), func(op spec.Op) *spec.Record {
		return find(h, func(other spec.Record) bool { return other.Op == op && other.Thread == r.Thread })
	}
	return r.Op == spec.OpBody && destroy != nil && !h.Threads[destroy.Actor].Daemon && h.Threads[r.Thread] == spec.ThreadInfo{} &&
		about(spec.OpSetDaemon) == nil && about(spec.OpNew) == nil && about(spec.OpStart).Return < destroy.Call
}

var forgers = map[string]forger{
	"an actor's last call never returns": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		last := find(h, func(later spec.Record) bool { return later.Actor == r.Actor && later.Return > r.Return }) == nil
		// An untimed park or wait that never returns may have had a spurious wake-up to thank.
		suits := last && h.Threads[r.Actor].Running && r.Op != spec.OpRun && r.Op != spec.OpPark && r.Op != spec.OpWait &&
			find(h, byOp(spec.OpDestroyJavaVM)) == nil && !exitsEarly(h)
		r.Return, r.Result = spec.Pending, ""
		return suits
	},
	"a started thread never runs": func(h *spec.History, i int) bool {
		r := h.Records[i]
		if r.Op != spec.OpBody || lastQuery(h, r.Thread) == nil {
			return false
		}
		lastQuery(h, r.Thread).Result = spec.True
		h.Records = slices.DeleteFunc(h.Records, func(other spec.Record) bool { return other.Actor == r.Thread })
		return true
	},
	"a thread never exits": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		suits := r.Actor == trial.Observer && r.Result == spec.False
		r.Result = spec.True
		return suits
	},
	"destroyJavaVM never returns": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		// Another actor could be in a loop, for all that a history shows.
		for name, t := range h.Threads {
			if t.Running && !t.Daemon && name != r.Actor {
				return false
			}
		}
		r.Return, r.Result = spec.Pending, ""
		return r.Op == spec.OpDestroyJavaVM && !exitsEarly(h)
	},
	"the VM exits under a user thread": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		if !isUserBody(h, *r) {
			return false
		}
		r.Return = find(h, byOp(spec.OpDestroyJavaVM)).Return + 1
		return true
	},
	"a hook runs under a user thread": func(h *spec.History, i int) bool {
		r, hook := &h.Records[i], find(h, func(r spec.Record) bool { return r.Op == spec.OpBody && h.Threads[r.Thread].Hook })
		if hook == nil || !isUserBody(h, *r) {
			return false
		}
		r.Return = hook.Call + 1
		return true
	},
	"two calls of one actor overlap": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		next := find(h, func(next spec.Record) bool {
			return next.Actor == r.Actor && next.Call > r.Return && next.Return != spec.Pending
		})
		if next == nil || r.Op == spec.OpBody || r.Op == spec.OpRun || r.Op == spec.OpDetach {
			return false
		}
		r.Return = next.Return
		return true
	},
	"another actor lives a thread's life": func(h *spec.History, i int) bool {
		r := &h.Records[i]
		r.Actor = "impostor"
		return r.Op == spec.OpBody || r.Op == spec.OpAttach || r.Op == spec.OpDetach
	},
	"a waiter is RUNNABLE while another holds its monitor": func(h *spec.History, i int) bool {
		wait := h.Records[i]
		notify := find(h, func(r spec.Record) bool {
			return (r.Op == spec.OpNotify || r.Op == spec.OpNotifyAll) && r.Result == spec.OK && r.Thread == wait.Thread && wait.Call < r.Call && r.Return < wait.Return
		})
		if t := h.Threads[wait.Actor]; wait.Op != spec.OpWait || wait.Result != spec.OK || notify == nil || t.Virtual || t.Running || h.VM.Release() == 0 {
			return false
		}
		h.Records = append(h.Records, spec.Record{Actor: "spy", Op: spec.OpGetState, Thread: wait.Actor, Call: notify.Call, Return: notify.Return, Result: spec.Runnable})
		return true
	},
}

func TestContractRefusesEachKindOfForgery(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 0)), scenarios.All()
	all = append(all, testkit.Scenario("hook h { }; thread t { Thread.yield() }; actor a { t.start(); destroyJavaVM() }"))
	for range 150 {
		all = append(all, draw.Scenario(random.IntN, spec.VMs()[random.IntN(len(spec.VMs()))], draw.Options{NoClaims: true}))
	}
	forged, refused := map[string]int{}, map[string]int{}
	for _, s := range all {
		for _, vm := range s.VMs {
			m := testkit.Must(vms.Compile(s, vm))
			if model := search.Explore(t.Context(), m, search.Options{MaxStates: 5000, Workers: 1}); model.Partial || len(model.Violations) > 0 {
				continue
			}
			h, _ := walk(m, bursts(random))
			for kind, forge := range forgers {
				for i := 0; h != nil && i < len(h.Records); i++ {
					copied := *h
					if copied.Records = slices.Clone(h.Records); !forge(&copied, i) {
						continue
					}
					if forged[kind]++; linear.Check(t.Context(), &copied, linear.Options{}).Verdict == spec.Fail {
						refused[kind]++
					} else {
						t.Logf("%s on %s accepts that %s: %s", s.Name, vm, kind, h.Records[i])
					}
				}
			}
		}
	}
	for kind := range forgers {
		if t.Logf("%s: refused %d of %d", kind, refused[kind], forged[kind]); forged[kind] < 5 || refused[kind]*100 < forged[kind]*90 {
			t.Errorf("%s: too few", kind)
		}
	}
}
