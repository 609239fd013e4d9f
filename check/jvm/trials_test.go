package jvm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

func TestEveryStatementRunsAsTheModelSays(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		s := everything()
		if model := explore(t, s, j.VM()); model.Verdict != spec.Pass || len(model.Outcomes) != 1 {
			t.Fatalf("the model says %s, with outcomes %v", model.Verdict, model.Outcomes)
		}
		judged(t, j, s, j.VM(), 30, spec.Pass)
	})
}

func TestHistoryHasEveryCall(t *testing.T) {
	onOneJDK(t, func(t *testing.T, j *JDK) {
		var got []string
		for _, r := range testkit.Must(first(t, j.Trials(t.Context(), everything(), Options{}))).History.Records {
			got = append(got, fmt.Sprint(r.Actor, " ", r.Op, " ", r.Thread, " ", r.Arg, " ", r.Result))
		}
		for _, want := range []string{
			"main start int  ok", "int body int  RuntimeException", "int uncaughtException int thread ok",
			"int monitorEnter synchronized  ok", "int monitorExit synchronized  ok", "int sleep int 60000 InterruptedException",
			"String attach String  ok", "String detach String  ok", "String uncaughtException String group ok",
			"main new roles  ok", "main run roles  ok", "$end isAlive String  false",
		} {
			if !slices.Contains(got, want) {
				t.Errorf("no %q among %q", want, got)
			}
		}
	})
}

// The flag moved into the Thread object in Java 14, so either side of that refutes the other's model.
func TestTheWrongModelIsRefuted(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		wrong := spec.HotSpot17
		if j.VM().Release() >= 17 {
			wrong = spec.HotSpot8
		}
		table := judged(t, j, scenarios.Must("interrupt-before-start"), wrong, 10, spec.Fail)
		forbidden := slices.ContainsFunc(table.Rows, func(r trial.Row) bool { return r.Model == spec.Fail && r.Count == 10 })
		if !forbidden || table.Illegal != 10 || table.Evidence.VM != wrong {
			t.Error(complaint(j, table))
		}
	})
}

// Each fault has one chance in three, and the trials go on until all have met.
func TestFaultsAreInjected(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		text := `fault create t; fault attach n; fault spurious t
			thread t { LockSupport.park(); woke = true }
			attached n { }
			actor a { first = t.start(); second = t.start(); found = n.isDaemon(); LockSupport.unpark(t) }
			`
		wants := []string{"first=OutOfMemoryError second=ok", "first=ok", "found=none", "found=false"}
		if j.kit.Release >= 21 {
			text += "fault create v; virtual thread v { }; actor b { third = v.start() }"
			wants = append(wants, "third=OutOfMemoryError", "third=ok")
		}
		s, trials := testkit.Scenario(text), 0
		for one, err := range j.Trials(t.Context(), s, Options{}) {
			if trials++; err != nil || one.Hang != "" || trials > 1000 {
				t.Fatalf("still waiting for %q: %v %s", wants, err, one.Hang)
			}
			if wants = slices.DeleteFunc(wants, func(w string) bool { return strings.Contains(s.Describe(one.Outcome), w) }); len(wants) == 0 {
				break
			}
		}
	})
}

func TestHangsAreReported(t *testing.T) {
	onOneJDK(t, func(t *testing.T, j *JDK) {
		s := testkit.Scenario("lock m; thread long { synchronized (m) { m.wait() } }; actor a { long.start(); long.join() }")
		table := judged(t, j, s, j.VM(), 3, spec.Pass)
		if hangs := table.Rows[0]; hangs.Count != 3 || hangs.Hang != "long is WAITING, a is WAITING" {
			t.Error(complaint(j, table))
		}
		// This model hangs too, but with the thread somewhere else.
		other := testkit.Scenario("thread long { LockSupport.park() }; actor a { long.start(); long.join() }")
		table = testkit.Must(trial.Judge(t.Context(), other, j.VM(), j.Trials(t.Context(), s, Options{}), trial.Options{Trials: 1}))
		if table.Verdict != spec.Fail {
			t.Error(complaint(j, table))
		}
	})
}

func TestAHangThatKeepsMovingHasNoHistory(t *testing.T) {
	onOneJDK(t, func(t *testing.T, j *JDK) {
		if table := judged(t, j, testkit.Scenario("actor a { while (true) { Thread.sleep(1) } }"), j.VM(), 1, spec.Pass); table.Judged != 0 {
			t.Error(complaint(j, table))
		}
	})
}

func TestEachExitTakesAProcess(t *testing.T) {
	onEachJDK(t, func(t *testing.T, j *JDK) {
		s := testkit.Scenario(`var done = false; var unset = 7
			hook h { seen = done }
			thread u { Thread.sleep(5); done = true }
			daemon thread d { LockSupport.park(); late = true }
			actor main { d.start(); u.start(); destroyJavaVM() }`)
		table := judged(t, j, s, j.VM(), 2, spec.Pass)
		if got := s.Describe(table.Rows[0].Outcome); got != "seen=true late=none done=true unset=7" || table.Rows[0].Count != 2 {
			t.Error(complaint(j, table))
		}
	})
}

func TestWhatIsRefused(t *testing.T) {
	for _, c := range []struct {
		release  int
		scenario string
		want     error
	}{{8, "suspend-at-exit", ErrUnsafe}, {17, "virtual-loser", ErrUnsupported}} {
		j := &JDK{kit: jdk.Kit{Release: c.release}}
		if _, err := first(t, j.Trials(t.Context(), scenarios.Must(c.scenario), Options{})); !errors.Is(err, c.want) {
			t.Errorf("%s on %d: got %v, want %v", c.scenario, c.release, err, c.want)
		}
	}
}

func TestAnAttachFailsOnlyWhereThatIsSafe(t *testing.T) {
	for _, c := range []struct {
		text          string
		unsafe, fails bool
	}{
		{"attached t via jvmti { }; actor a { t.start(); t.isAlive() }", false, true},
		{"attached t { }; actor a { t.interrupt() }", false, true},
		{"attached t via jvmti { }; actor a { t.interrupt() }", false, false},
		{"attached t { }; never t.isInterrupted()", false, false},
		{"attached t via jvmti { }; actor a { t.interrupt() }", true, true},
	} {
		s := testkit.Scenario("fault attach t; " + c.text)
		if got := withoutFatalFaults(s, Options{Unsafe: c.unsafe}).Thread("t").AttachFault; got != c.fails || !s.Thread("t").AttachFault {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

// BenchmarkDoubleStart measures whole trials: run, recorded, read back, and judged.
func BenchmarkDoubleStart(b *testing.B) {
	s := scenarios.Must("double-start")
	for _, j := range jdks(b) {
		b.Run(fmt.Sprint("jdk", j.kit.Release), func(b *testing.B) {
			trials := func(yield func(trial.Trial, error) bool) {
				for one, err := range j.Trials(b.Context(), s, Options{}) {
					if !yield(one, err) || !b.Loop() {
						return
					}
				}
			}
			if table := testkit.Must(trial.Judge(b.Context(), s, j.VM(), trials, trial.Options{Trials: 1 << 30})); table.Verdict == spec.Fail {
				b.Fatal(complaint(j, table))
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "trials/s")
		})
	}
}
