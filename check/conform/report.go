package conform

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/jvm"
	"example.com/threadlife/check/report"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Report says how a JVM and a model compare. docs/formats.md describes its JSON.
type Report struct {
	Runtime string `json:"runtime"`
	// VM names the protocol, and Contract the built-in VM whose contract the histories are held to.
	VM       spec.VM `json:"vm"`
	Contract spec.VM `json:"contract"`
	// Verdict is Fail if there is a disagreement, and else Incomplete if anything was left undecided or not run.
	Verdict spec.Verdict `json:"verdict"`
	Seed    uint64       `json:"seed"`
	Shard   string       `json:"shard"`
	Stopped bool         `json:"stopped"`

	// Programs counts those that were run, and Virtual those of them with a virtual thread.
	Programs int `json:"programs"`
	Virtual  int `json:"virtual"`
	// SetAside counts, by the reason, the programs that were drawn and not run.
	SetAside map[string]int `json:"setAside"`
	// Undecided has the numbers of the programs with a trial that could not be judged in full.
	Undecided []int `json:"undecided"`
	// Trials counts all trials, and Judged those whose history was judged too.
	Trials int `json:"trials"`
	Judged int `json:"judged"`
	// Allowed counts the outcomes that the model allows, over all programs, and Seen those that a trial showed.
	Allowed int `json:"allowed"`
	Seen    int `json:"seen"`

	Excused       []Excused       `json:"excused"`
	Disagreements []*Disagreement `json:"disagreements"`
}

// Excused is a way to end that the model allows only with a fault which a JVM may always have.
type Excused struct {
	Program int          `json:"program"`
	Needs   trial.Excuse `json:"needs"`
	Ending  string       `json:"ending"`
	// Count of the program's Trials ended so.
	Count  int `json:"count"`
	Trials int `json:"trials"`
}

// Disagreement is something that the JVM did, and that the model or the contract forbids.
type Disagreement struct {
	// Programs has the numbers of those that shrank to this one.
	Programs []int  `json:"programs"`
	Finding  string `json:"finding"`
	// Minimal is false if the shrinking was cut short.
	Minimal bool `json:"minimal"`
	// Source is a whole .threads file, and Name is fit for it.
	Name   string `json:"name"`
	Source string `json:"scenario"`
	// File is for the caller to fill in, once it has saved the Source.
	File string `json:"file,omitempty"`

	code string
}

func newReport(jdk *jvm.JDK, p *sm.Protocol, options Options) *Report {
	r := &Report{
		Runtime: jdk.String(), VM: p.Name(), Contract: jdk.VM(), Seed: options.Seed, Shard: fmt.Sprintf("%d/%d", options.Shard, options.Shards),
		SetAside: map[string]int{}, Undecided: []int{}, Excused: []Excused{}, Disagreements: []*Disagreement{},
	}
	if p.Name().BuiltIn() {
		r.Contract = p.Name()
	}
	return r
}

func (r *Report) count(number int, seen sighting) {
	r.Programs++
	if slices.ContainsFunc(seen.scenario.Threads, func(t *spec.Thread) bool { return t.Kind == spec.Virtual }) {
		r.Virtual++
	}
	t := seen.table
	if t == nil {
		return
	}
	if r.Trials, r.Judged = r.Trials+t.Trials, r.Judged+t.Judged; t.Verdict == spec.Incomplete {
		r.Undecided = append(r.Undecided, number)
	}
	for _, row := range t.Rows {
		switch {
		case row.Needs != "":
			r.Excused = append(r.Excused, Excused{number, row.Needs, ending(t.Scenario, row), row.Count, t.Trials})
		case row.Model == spec.Pass && row.Hang == "":
			r.Allowed, r.Seen = r.Allowed+1, r.Seen+min(row.Count, 1)
		}
	}
}

func ending(s *spec.Scenario, row trial.Row) string {
	if row.Hang != "" {
		return "hangs: " + row.Hang
	}
	return s.Describe(row.Outcome)
}

func (r *Report) add(number int, seen sighting, minimal bool) {
	lines := slices.DeleteFunc(program.Lines(seen.scenario), func(line string) bool { return strings.HasPrefix(line, "vms ") })
	code := strings.Join(lines, "\n")
	if i := slices.IndexFunc(r.Disagreements, func(d *Disagreement) bool { return d.code == code }); i >= 0 {
		r.Disagreements[i].Programs = append(r.Disagreements[i].Programs, number)
		return
	}
	finding, claim := seen.finding()
	var text strings.Builder
	headline, _, _ := strings.Cut(finding, "\n")
	report.Paragraph(&text, "// ", fmt.Sprintf("%s disagrees with %s. %s", r.Runtime, r.VM, headline))
	if !r.VM.BuiltIn() {
		fmt.Fprintf(&text, "// It needs --vm with the file of the protocol %s.\n", r.VM)
	}
	fmt.Fprintf(&text, "vms %s\n%s\n%s", r.Contract, code, claim)
	r.Disagreements = append(r.Disagreements, &Disagreement{
		Programs: []int{number}, Finding: finding, Minimal: minimal, Name: seen.scenario.Name, Source: text.String(), code: code,
	})
}

// finding says what the JVM did. The claim, if there is one, says so too, and so fails in the model.
func (s sighting) finding() (finding, claim string) {
	switch row := s.forbidden(); {
	case s.crash != nil:
		return s.crash.Error(), ""
	case row == nil:
		return "The contract refuses a history: " + strings.TrimSpace(s.table.Finding), ""
	case row.Hang != "":
		return "The model has no such hang: " + row.Hang + ".", ""
	default:
		conditions := []string{}
		for i, e := range s.scenario.Observables() {
			conditions = append(conditions, fmt.Sprintf("%s == %s", e, row.Outcome[i]))
		}
		return "The model forbids the outcome " + s.scenario.Describe(row.Outcome) + ".",
			"possible " + cmp.Or(strings.Join(conditions, " && "), string(spec.True)) + "\n"
	}
}

func (r *Report) judged() *Report {
	switch r.Verdict = spec.Pass; {
	case len(r.Disagreements) > 0:
		r.Verdict = spec.Fail
	case r.Stopped || len(r.Undecided) > 0:
		r.Verdict = spec.Incomplete
	}
	return r
}

// WriteJSON writes the report as one line.
func (r *Report) WriteJSON(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(r)
}

// Write writes the report for people.
func (r *Report) Write(w io.Writer) {
	say := func(indent, format string, args ...any) { report.Paragraph(w, indent, fmt.Sprintf(format, args...)) }
	comma := func(n int) string { return humanize.Comma(int64(n)) }
	say("", "%s, held to %s: %s", r.Runtime, r.VM, strings.ToUpper(string(r.Verdict)))
	for i, d := range r.Disagreements {
		fmt.Fprintln(w)
		d.write(w, i+1)
	}
	fmt.Fprintln(w)
	say("", "%s in %s, of which %s had a virtual thread (seed %d, shard %s).", english.Plural(len(r.Disagreements), "disagreement", ""),
		english.Plural(r.Programs, "program", ""), comma(r.Virtual), r.Seed, r.Shard)
	say("", "%s trials, with %s histories judged. They showed %s of the %s outcomes that the model allows (%d%%).",
		comma(r.Trials), comma(r.Judged), comma(r.Seen), comma(r.Allowed), 100*r.Seen/max(r.Allowed, 1))
	r.writeExcused(w)
	for _, why := range slices.Sorted(maps.Keys(r.SetAside)) {
		say("", "Set aside and drawn again: %s that %s.", comma(r.SetAside[why]), why)
	}
	if len(r.Undecided) > 0 {
		say("", "Undecided, since a search or the judging of a history ran out of its budget: programs %v.", r.Undecided)
	}
	if r.Stopped {
		say("", "The run was cut short.")
	}
}

func (d *Disagreement) write(w io.Writer, n int) {
	headline, details, _ := strings.Cut(d.Finding, "\n")
	report.Paragraph(w, "", fmt.Sprintf("%d. %s", n, headline))
	for line := range strings.Lines(details) {
		fmt.Fprintln(w, " ", strings.TrimRight(line, "\n"))
	}
	for line := range strings.Lines(d.code) {
		fmt.Fprintln(w, "    "+strings.TrimRight(line, "\n"))
	}
	fmt.Fprintf(w, "  Shrunk from programs %v.", d.Programs)
	if !d.Minimal {
		fmt.Fprint(w, " The shrinking was cut short.")
	}
	if d.File != "" {
		fmt.Fprint(w, " Saved in ", d.File)
	}
	fmt.Fprintln(w)
}

// writeExcused sums up each excuse, and names the ending that needed it most often. A fault that is
// needed in most trials is more likely a fault of the model.
func (r *Report) writeExcused(w io.Writer) {
	byNeed := map[trial.Excuse][]Excused{}
	for _, e := range r.Excused {
		byNeed[e.Needs] = append(byNeed[e.Needs], e)
	}
	for _, needs := range slices.Sorted(maps.Keys(byNeed)) {
		trials, programs := 0, map[int]bool{}
		for _, e := range byNeed[needs] {
			trials, programs[e.Program] = trials+e.Count, true
		}
		most := slices.MaxFunc(byNeed[needs], func(a, b Excused) int { return a.Count*b.Trials - b.Count*a.Trials })
		report.Paragraph(w, "", fmt.Sprintf("Needs %s: %s of %s. The most frequent was in program %d, in %d of %d trials: %s", needs,
			english.Plural(trials, "trial", ""), english.Plural(len(programs), "program", ""), most.Program, most.Count, most.Trials, most.Ending))
	}
}
