package web

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/linear"
	terminal "example.com/threadlife/check/report"
	"example.com/threadlife/spec"
)

// What keeps the page small, whatever was judged.
const (
	// maxHistories is for each group, so that legal histories never crowd out an illegal one.
	maxHistories = 200
	// Once a page has maxDrawings, only the first finding of each history is drawn.
	maxDrawings = 200
	// These are in characters.
	maxName, maxSentence = 80, 1500
)

// Judgement is what verify says of one history, in a terminal and on the page alike.
type Judgement struct {
	Verdict spec.Verdict
	// The first line is File, a colon, Word and Detail, which begins with its own punctuation.
	File, Word, Detail string
	Warnings           []spec.Warning
	// Findings has those that are listed, and Notes says what else there is or was left undecided.
	Findings []linear.Finding
	Notes    []string
}

// Judgements gathers the page of verify. It keeps no history, only the few calls that are drawn.
type Judgements struct {
	groups   [len(groupNames)]historyGroup
	drawings int
}

// The groups of histories, in the order of the page.
const (
	illegalGroup = iota
	incompleteGroup
	warnedGroup
	legalGroup
)

var groupNames = [...]string{illegalGroup: "illegal", incompleteGroup: "incomplete", warnedGroup: "legal with a warning", legalGroup: "legal"}

type historyGroup struct {
	Name      string           `json:"name"`
	Histories []*judgedHistory `json:"histories"`
	Unlisted  int              `json:"unlisted"`
}

type judgedHistory struct {
	Verdict  spec.Verdict   `json:"verdict"`
	File     string         `json:"file"`
	Word     string         `json:"word"`
	Detail   string         `json:"detail"`
	Warnings []warningWords `json:"warnings,omitempty"`
	Findings []wrongCall    `json:"findings,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
	// Beginning has the first calls of a legal history.
	Beginning *excerpt `json:"beginning,omitempty"`
}

type warningWords struct {
	Head string `json:"head"`
	Text string `json:"text"`
}

// wrongCall has the lines of a finding, and the calls around it if there is room to draw them.
type wrongCall struct {
	Head    string   `json:"head"`
	Reason  []string `json:"reason"`
	After   []string `json:"after"`
	Excerpt *excerpt `json:"excerpt,omitempty"`
}

// Add adds a history with its judgement.
func (all *Judgements) Add(j Judgement, h *spec.History) {
	g := &all.groups[groupOf(j)]
	if len(g.Histories) == maxHistories {
		g.Unlisted++
		return
	}
	file := clip(j.File, maxSentence)
	judged := &judgedHistory{Verdict: j.Verdict, File: file, Word: j.Word, Detail: j.Detail, Warnings: spellWarnings(file, j.Warnings)}
	g.Histories = append(g.Histories, judged)
	for _, note := range j.Notes {
		judged.Notes = append(judged.Notes, clip(note, maxSentence))
	}
	calls := countCalls(h)
	if j.Verdict == spec.Pass && len(h.Records) > 0 {
		judged.Beginning = calls.first()
	}
	for i, f := range j.Findings {
		wrong := spellFinding(f)
		if i == 0 || all.drawings < maxDrawings {
			wrong.Excerpt = calls.around(f)
			all.drawings++
		}
		judged.Findings = append(judged.Findings, wrong)
	}
}

// Verify writes the page of some judged histories, the illegal ones first.
func Verify(w io.Writer, all *Judgements) error {
	groups, title := []historyGroup{}, "threadlife"
	for i, g := range all.groups {
		if g.Name = groupNames[i]; len(g.Histories) > 0 {
			groups = append(groups, g)
		}
	}
	if len(groups) > 0 {
		first := groups[0].Histories[0]
		title += ": " + first.File + ": " + first.Word
	}
	return writePage(w, title, []asset{"verify.css", "excerpt.js", "verify.js"}, groups)
}

func groupOf(j Judgement) int {
	switch {
	case j.Verdict == spec.Fail:
		return illegalGroup
	case j.Verdict == spec.Incomplete:
		return incompleteGroup
	case len(j.Warnings) > 0:
		return warnedGroup
	}
	return legalGroup
}

// spellFinding takes the terminal's text apart by its lines, which no clipped name can add to.
func spellFinding(f linear.Finding) wrongCall {
	clipped := linear.Finding{
		Thread: clip(f.Thread, maxName), Record: clipNames(f.Record), Needs: clip(f.Needs, maxSentence), State: clip(f.State, maxSentence),
	}
	for _, r := range f.After {
		clipped.After = append(clipped.After, clipNames(r))
	}
	lines := strings.Split(clipped.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	after := len(lines) - len(f.After)
	return wrongCall{Head: lines[0], Reason: lines[1:after], After: lines[after:]}
}

// spellWarnings joins again the indented lines into which the terminal wraps each warning.
func spellWarnings(file string, warnings []spec.Warning) (all []warningWords) {
	var text strings.Builder
	terminal.Warnings(&text, strings.TrimSpace(file), warnings)
	for line := range strings.Lines(text.String()) {
		if !strings.HasPrefix(line, " ") {
			all = append(all, warningWords{Head: strings.TrimSpace(line)})
			continue
		}
		last := &all[len(all)-1]
		last.Text = strings.TrimSpace(last.Text + " " + strings.TrimSpace(line))
	}
	return all
}

func clipNames(r spec.Record) spec.Record {
	r.Actor, r.Thread = clip(r.Actor, maxName), clip(r.Thread, maxName)
	r.Arg, r.Result = clip(r.Arg, maxName), clip(r.Result, maxName)
	return r
}

// clip keeps so many characters of a text, and says how many more it had. It spells out those that
// would end the line, or turn round the words that follow.
func clip[Text ~string](whole Text, most int) Text {
	text := string(whole)
	if more := utf8.RuneCountInString(text) - most; more > 0 {
		text = fmt.Sprintf("%.*s… (%s more characters)", most, text, humanize.Comma(int64(more)))
	}
	var line strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return Text(line.String())
}
