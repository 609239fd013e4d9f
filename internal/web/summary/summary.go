// Package summary turns searches into what a page shows of them: a table by VM, and a board with the run behind each cell.
// The page of "explore --html" embeds it, and the playground makes it in the browser.
package summary

import (
	"cmp"
	"slices"

	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// maxOutcomes bounds the outcomes that are listed for one search.
const maxOutcomes = 1000

// Language is that of a source.
type Language string

// The languages of programs.
const (
	JavaLanguage     Language = "java"
	ScenarioLanguage Language = "threads"
)

// Report is what the searches of one program found.
type Report struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Language    Language  `json:"language"`
	Source      string    `json:"source"`
	Searches    []*Search `json:"searches"`
}

// Search is one on one VM. It has no verdict if the program is only to be played.
type Search struct {
	Verdict spec.Verdict `json:"verdict,omitempty"`
	States  int64        `json:"states"`
	Stopped string       `json:"stopped,omitempty"`
	// Scope says in a sentence how much of a Java program was searched.
	Scope string        `json:"scope,omitempty"`
	Board *board.Tables `json:"board"`
	// Findings has the broken invariants and the claims, the most urgent first.
	Findings []*Row `json:"findings"`
	Outcomes []*Row `json:"outcomes"`
	// Unlisted counts the outcomes that were left out.
	Unlisted int `json:"unlisted"`
	// Partial says that an outcome or a broken invariant which is not listed may still be possible.
	Partial  bool           `json:"partial"`
	Warnings []spec.Warning `json:"warnings"`
	// Sample is a route to show if no finding has one.
	Sample []int `json:"sample,omitempty"`
	// Protocol is the text of one that is not built in.
	Protocol string `json:"protocol,omitempty"`

	// Open gives a state of the board all of its moves.
	Open func(state int) `json:"-"`
}

// Row is one search's cell in a row of the table, with the run that shows it.
type Row struct {
	Text   string `json:"text"`
	Status Status `json:"status"`
	// Caption says what kind of run it has, and Finale what the run has shown by its last step, with [brackets] for code.
	Caption string `json:"caption"`
	Finale  string `json:"finale,omitempty"`
	// These are for Java. Finding says what goes wrong, Needs which excuses the run uses, and Told is all that the terminal prints.
	Finding string `json:"finding,omitempty"`
	Needs   string `json:"needs,omitempty"`
	Told    string `json:"told,omitempty"`
	// Route is nil if there is no run, or no room for it. Its last Cycle steps repeat for ever.
	Route []int `json:"route"`
	Cycle int   `json:"cycle,omitempty"`
	// Urgency is least for the row that a page should open on.
	Urgency int `json:"urgency"`
	// Invariant tells a broken invariant from a claim.
	Invariant bool `json:"invariant,omitempty"`
}

// Status is what a cell reads.
type Status string

const (
	broken    Status = "broken"
	fails     Status = "fails"
	known     Status = "known"
	holds     Status = "holds"
	undecided Status = "undecided"
	seen      Status = "yes"
)

// This is the order in which a schedule file prefers them too.
var urgencies = map[Status]int{broken: 0, fails: 1, known: 2, holds: 3, undecided: 3}

func newSearch(p *sm.Protocol) *Search {
	s := &Search{Findings: []*Row{}, Outcomes: []*Row{}, Warnings: []spec.Warning{}}
	if !p.Name().BuiltIn() {
		s.Protocol, _ = p.Unmutated().Text("") // only an operation's name can be wrong
	}
	return s
}

func (s *Search) addFinding(r *Row) {
	r.Urgency, s.Findings = urgencies[r.Status], append(s.Findings, r)
	slices.SortStableFunc(s.Findings, func(a, b *Row) int { return cmp.Compare(a.Urgency, b.Urgency) })
}

func brokenRow(name spec.InvariantName) *Row {
	return &Row{Text: "invariant " + string(name), Status: broken, Caption: "Counterexample", Invariant: true}
}

// file puts a search in the report on its program.
func file(reports []*Report, fresh *Report, s *Search) []*Report {
	i := slices.IndexFunc(reports, func(old *Report) bool { return old.Name == fresh.Name && old.Source == fresh.Source })
	if i < 0 {
		i, reports = len(reports), append(reports, fresh)
	}
	reports[i].Searches = append(reports[i].Searches, s)
	return reports
}
