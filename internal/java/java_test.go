package java_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func glob(pattern string) []string {
	return testkit.Must(filepath.Glob(filepath.Join("testdata", pattern)))
}

func explore(t testing.TB, p *java.Program, vm spec.VM, options java.Options) *java.Result {
	t.Helper()
	r, err := p.Explore(t.Context(), testkit.Must(vms.Protocol(vm)), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, p.Source)
	}
	return r
}

var withOutputs = java.Options{Machine: machine.Options{Outputs: true}}

// verdict is the invariants that break, or else pass or incomplete.
func verdict(r *java.Result) string {
	return cmp.Or(strings.Join(set.Names(r.Failures, func(s *java.Schedule) string { return string(s.Invariant) }), " "), string(r.Verdict))
}

// known is a program with its answer.
type known struct {
	file    string
	vm      spec.VM
	options java.Options
	want    string
	// needs is the excuse that its failure needs. hidden says that no gate can force it.
	needs  string
	hidden bool
	exit   int
}

func (k known) String() string { return strings.TrimPrefix(filepath.ToSlash(k.file), "testdata/") }

var wantLine = regexp.MustCompile(`(?m)^// want (\S+) ?(\S*): ([\w-]+)(?:, needs (\w+))?(, inside the JDK)?$`)

// knownAnswers reads expected.tsv, and the comments of the programs in lifecycle.
func knownAnswers() (all []known) {
	for _, line := range strings.Split(strings.TrimSpace(string(testkit.Must(os.ReadFile("testdata/expected.tsv")))), "\n")[1:] {
		cells := strings.Split(line, "\t")
		k := known{file: filepath.Join("testdata", cells[0]), vm: java.DefaultVM, want: cmp.Or(strings.Trim(cells[2], "-"), cells[1])}
		k.exit, _ = strconv.Atoi(cells[4])
		all = append(all, k)
	}
	for _, file := range glob("lifecycle/*.java") {
		for _, m := range wantLine.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(file))), -1) {
			k := known{file: file, vm: spec.VM(m[1]), want: m[3], needs: m[4], hidden: m[5] != ""}
			k.options.AllowRaces, k.options.Search = m[2] == "allow-races", search.Options{NoSpurious: m[2] == "no-spurious", CreateFault: m[2] == "fault"}
			if m[2] == "idle" || m[2] == "never" {
				k.options.Search.Timeouts = search.Timeouts(m[2])
			}
			if !testing.Short() || !strings.Contains(file, "LongLoops") {
				all = append(all, k)
			}
		}
	}
	return all
}

func TestKnownAnswers(t *testing.T) {
	t.Parallel()
	for _, k := range knownAnswers() {
		t.Run(k.String(), func(t *testing.T) {
			r := explore(t, testkit.Must(java.Load(k.file)), k.vm, k.options)
			if verdict(r) != k.want {
				t.Fatalf("on %s: got %s, want %s", k.vm, verdict(r), k.want)
			}
			for _, v := range testkit.Must(show.JSON(r, false)).Violations {
				if strings.Join(v.Needs, " ") != k.needs {
					t.Errorf("the failure needs %q, and should need %q", v.Needs, k.needs)
				}
			}
		})
	}
}

// Each .out file is what a real JVM prints.
func TestTheOneOutput(t *testing.T) {
	t.Parallel()
	answers := knownAnswers()
	for _, file := range slices.Concat(glob("semantics/*.java"), glob("language/*.java")) {
		want := machine.Outcome{Output: string(testkit.Must(os.ReadFile(strings.TrimSuffix(file, "java") + "out")))}
		if i := slices.IndexFunc(answers, func(k known) bool { return k.file == file }); i >= 0 {
			want.Exit = answers[i].exit
		}
		if r := explore(t, testkit.Must(java.Load(file)), java.DefaultVM, withOutputs); r.Verdict != spec.Pass || !slices.Equal(r.Outcomes, []machine.Outcome{want}) {
			t.Errorf("%s: %s, with %v", file, verdict(r), r.Outcomes)
		}
	}
}

func TestCounterexamplesAreToldInTheUsersTerms(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for _, k := range knownAnswers() {
		if k.want == "pass" || strings.Contains(k.file, "LongLoops") {
			continue
		}
		p := testkit.Must(java.Load(k.file))
		p.File = k.String()
		from := text.Len()
		if err := show.Text(&text, false, explore(t, p, k.vm, k.options)); err != nil {
			t.Fatal(err)
		}
		if lines := strings.Count(text.String()[from:], "\n"); p.Name() == "BankTransferDeadlock" && lines > 23 {
			t.Errorf("a deadlock of two locks takes %d lines, and the hint on replay two more", lines)
		}
		text.WriteString("\n")
	}
	testkit.Golden(t, "counterexamples.txt", text.String())
}

func TestASavedScheduleOpensAgain(t *testing.T) {
	t.Parallel()
	for _, k := range knownAnswers() {
		if k.want == "pass" || strings.Contains(k.file, "LongLoops") {
			continue
		}
		s := explore(t, testkit.Must(java.Load(k.file)), k.vm, k.options).Failures[0]
		var text strings.Builder
		if err := s.Write(&text); err != nil {
			t.Fatal(err)
		}
		again := testkit.Must(java.ParseSchedule("saved", text.String()))
		if got, want := fmt.Sprint(testkit.Must(again.Story(true))), fmt.Sprint(testkit.Must(s.Story(true))); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", k, got, want)
		}
		again.Steps, again.Cycle = again.Steps[:len(again.Steps)-1], nil
		if _, err := again.Follow(1); err == nil {
			t.Errorf("%s: a schedule that is cut short still fails", k)
		}
	}
}

func TestScale(t *testing.T) {
	t.Parallel()
	for name, n := range map[string]string{"Philosophers": "4", "Pool": "4", "Service": "4", "Buffer": "2"} {
		if r := explore(t, sized(name, n), java.DefaultVM, java.Options{}); r.Verdict != spec.Pass {
			t.Errorf("%s: %s", name, verdict(r))
		}
	}
}

func sized(name, n string) *java.Program {
	source := string(testkit.Must(os.ReadFile(filepath.Join("testdata", "scale", name+java.Extension))))
	return testkit.Must(java.Read(name+java.Extension, strings.NewReader(strings.Replace(source, "N = 3", "N = "+n, 1))))
}

func BenchmarkScale(b *testing.B) {
	for _, member := range []string{"Philosophers-5", "Pool-5", "Service-5", "Buffer-3", "Philosophers-7", "Pool-7", "Service-7"} {
		name, n, _ := strings.Cut(member, "-")
		b.Run(member, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(explore(b, sized(name, n), java.DefaultVM, java.Options{}).States), "states")
			}
		})
	}
}
