package java_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/harness"
	"example.com/threadlife/internal/java/library"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
)

// firstSeed is where drawing begins. RAPID_SEED moves it, as it does for the property tests.
func firstSeed() int {
	seed, _ := strconv.Atoi(os.Getenv("RAPID_SEED"))
	return seed * 1000
}

func eachJDK(t *testing.T, test func(*testing.T, *harness.JDK)) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a JDK, and has no goroutine of its own to race")
	}
	testkit.NeedJDK(t)
	for _, home := range testkit.JDKHomes() {
		j := testkit.Must(harness.Open(t.Context(), home))
		t.Run(fmt.Sprint("jdk", j.Release), func(t *testing.T) { test(t, j) })
	}
}

func runner(t *testing.T, j *harness.JDK, programs ...*java.Program) *harness.Runner {
	t.Helper()
	build, err := j.Compile(t.Context(), programs...)
	if err != nil {
		t.Fatal(err)
	}
	r := &harness.Runner{Build: build}
	t.Cleanup(build.Close)
	t.Cleanup(r.Close)
	return r
}

// boundedOutputs keeps a search to about a second.
func boundedOutputs() java.Options {
	options := withOutputs
	options.Search.MaxStates = int64(testkit.Size(20_000, 200_000))
	return options
}

func withDefect(defect [3]string) []*syntax.File {
	return library.Edited(func(file, source string) string {
		if file == defect[0] {
			return strings.ReplaceAll(source, defect[1], defect[2])
		}
		return source
	})
}

func TestDrawnProgramsPrintWhatJavaPrints(t *testing.T) {
	t.Parallel()
	var programs []*java.Program
	for i := range testkit.Size(15, 500) {
		programs = append(programs, drawSequential(firstSeed()+i))
	}
	eachJDK(t, func(t *testing.T, j *harness.JDK) {
		r := runner(t, j, programs...)
		for _, p := range programs {
			model := explore(t, p, j.VM(), withOutputs)
			if table := testkit.Must(r.Judge(t.Context(), model, 1, 0)); table.Verdict != spec.Pass || len(model.Outcomes) != 1 {
				t.Errorf("%s\nprints %q, and the model has %q", p.Source, table.Rows[0].Output, fmt.Sprint(model.Outcomes))
			}
		}
		t.Logf("%d programs", len(programs))
		faulty := testkit.Must(java.Compile(programs[0].File, programs[0].Source, withDefect([3]string{"String.java", `"true" : "false"`, `"false" : "true"`})))
		if testkit.Must(r.Judge(t.Context(), explore(t, faulty, j.VM(), withOutputs), 1, 0)).Verdict != spec.Fail {
			t.Error("a seeded defect goes unnoticed")
		}
	})
}

func TestAllThatAJVMPrintsIsAmongTheOutputs(t *testing.T) {
	t.Parallel()
	eachJDK(t, func(t *testing.T, j *harness.JDK) {
		var programs []*java.Program
		for n, f := range families {
			for i := range testkit.Size(1, 20) {
				if f.release <= j.Release {
					programs = append(programs, f.draw(firstSeed()+i, 1+(n+i)%2))
				}
			}
		}
		r, tooLarge, allowed, shown := runner(t, j, programs...), 0, 0, 0
		for _, p := range programs {
			model := explore(t, p, j.VM(), boundedOutputs())
			if model.Stopped != "" {
				tooLarge++
				continue
			}
			trials := testkit.Size(10, 100)
			if p.Code.Reached["Model.createVirtual"] {
				trials /= 5 // each takes a JVM
			}
			table := testkit.Must(r.Judge(t.Context(), model, trials, 0))
			if allowed, shown = allowed+len(model.Outcomes), shown+len(table.Rows); table.Verdict != spec.Pass || model.Verdict != spec.Pass {
				t.Errorf("%s\nthe model says %s, with %q\nand the JVM %+v", p.Source, verdict(model), fmt.Sprint(model.Outcomes), table.Rows)
			}
		}
		if t.Logf("%d programs, and %d too large; the JVM showed %d of %d outputs", len(programs)-tooLarge, tooLarge, shown, allowed); tooLarge > len(programs)/5 {
			t.Error("too many programs were too large")
		}
	})
}

// The programs here have only main, so what the JVM prints does not depend on luck where it shows a defect.
func TestEachClassHasASeededDefectThatAJVMShows(t *testing.T) {
	t.Parallel()
	const each = 6
	var programs []*java.Program
	for _, f := range families {
		for seed := range each {
			programs = append(programs, f.draw(seed, 0))
		}
	}
	eachJDK(t, func(t *testing.T, j *harness.JDK) {
		if j.Release < 21 {
			t.Skip("one family needs virtual threads")
		}
		r := runner(t, j, programs...)
		for i, f := range families {
			faulty := withDefect(defects[f.name])
			if !slices.ContainsFunc(programs[i*each:][:each], func(p *java.Program) bool {
				sound, unsound := explore(t, p, j.VM(), boundedOutputs()), explore(t, testkit.Must(java.Compile(p.File, p.Source, faulty)), j.VM(), boundedOutputs())
				if slices.ContainsFunc(sound.Outcomes, func(o machine.Outcome) bool { return slices.Contains(unsound.Outcomes, o) }) || sound.Stopped != "" {
					return false
				}
				return testkit.Must(r.Judge(t.Context(), sound, 1, 0)).Verdict == spec.Pass && testkit.Must(r.Judge(t.Context(), unsound, 1, 0)).Rows[0].Allowed == spec.Fail
			}) {
				t.Errorf("the defect in %s goes unnoticed", f.name)
			}
		}
	})
}

// The quick test forces one failure of each sort, on the newest JDK.
var forcedQuickly = []string{"servicetalk", "kafka-exit", "BufferIfWait", "StartTwice", "SynchronizedMethods"}

func TestFailuresAreForced(t *testing.T) {
	t.Parallel()
	eachJDK(t, func(t *testing.T, j *harness.JDK) {
		forced := 0
		for _, k := range knownAnswers() {
			quick := slices.ContainsFunc(forcedQuickly, func(name string) bool { return strings.Contains(k.file, name) })
			if k.vm != j.VM() || k.want == "pass" || k.want == string(machine.DataRace) || k.hidden || k.needs == "fault" || !quick && !testkit.Full() {
				continue
			}
			s := explore(t, testkit.Must(java.Load(k.file)), k.vm, k.options).Failures[0]
			if seen := testkit.Must(runner(t, j, s.Program).Replay(t.Context(), s)); seen.Verdict != spec.Fail {
				t.Errorf("%s: %s", k, seen.Finding)
			}
			forced++
		}
		t.Logf("%d failures", forced)
	})
}

// The gates must not make a failure by themselves, so a schedule is forced on the mended program's classes.
func TestAMendedProgramIsNotForcedToFail(t *testing.T) {
	t.Parallel()
	eachJDK(t, func(t *testing.T, j *harness.JDK) {
		for _, c := range []struct{ file, fault, mend, finding string }{
			{"SpuriousIf.java", "assert ready", "assert true", "Not confirmed"},
			{"SynchronizedMethods.java", "other.deposit()", "this.deposit()", "the program ended"},
		} {
			faulty := testkit.Must(java.Load("testdata/lifecycle/" + c.file))
			mended := *faulty
			mended.Source = strings.Replace(faulty.Source, c.fault, c.mend, 1)
			s := explore(t, faulty, j.VM(), java.Options{}).Failures[0]
			seen := testkit.Must(runner(t, j, &mended).Replay(t.Context(), s))
			if seen.Verdict != spec.Incomplete || seen.Followed != seen.Gates || !strings.Contains(seen.Finding, c.finding) {
				t.Errorf("%s: %+v", c.file, seen)
			}
		}
	})
}
