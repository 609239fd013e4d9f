package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
)

// An excerpt has at most maxCalls, of which maxKinds may be chosen for being the nearest of their kind.
// Calls that do not bear on a finding only fill it up to minCalls, unless the whole history fits.
const maxCalls, maxKinds, minCalls = 24, 10, 8

// excerpt is a few calls of a history, with a row for each of their actors. Time is a column for
// each stamp of those calls, so two bars share a column just if their calls overlap.
type excerpt struct {
	Columns int        `json:"columns"`
	Rows    []actorRow `json:"rows"`
	// Calls and Actors count those of the whole history.
	Calls  int `json:"calls"`
	Actors int `json:"actors"`
}

type actorRow struct {
	Actor string `json:"actor"`
	Bars  []bar  `json:"bars"`
	// Calls counts all that the actor made.
	Calls int `json:"calls"`
}

// bar is a call, from its first column up to the one after its last.
type bar struct {
	Label   string `json:"label"`
	Title   string `json:"title"`
	Line    int    `json:"line,omitempty"`
	From    int    `json:"from"`
	To      int    `json:"to"`
	Pending bool   `json:"pending,omitempty"`
	Wrong   bool   `json:"wrong,omitempty"`
	// After is the call's place, from 1, among those that the finding comes after.
	After int `json:"after,omitempty"`
}

// callList is a history's calls, from which excerpts are taken without sorting or copying them all.
type callList struct {
	records []spec.Record
	byActor map[string]int
}

func countCalls(h *spec.History) callList {
	calls := callList{h.Records, map[string]int{}}
	for i := range h.Records {
		calls.byActor[h.Records[i].Actor]++
	}
	return calls
}

func (calls callList) first() *excerpt {
	earliest := shortlist{compare: byStart}
	for i := range calls.records {
		earliest.offer(&calls.records[i])
	}
	return calls.draw(earliest.best, linear.Finding{})
}

// around has the calls that a finding names, and the nearest that bear on it. It first takes the
// nearest of each kind, or a loop of queries would crowd out the start or the notify that matters.
func (calls callList) around(f linear.Finding) *excerpt {
	type kind struct {
		op     spec.Op
		result spec.Value
	}
	nearest, ofKind := shortlist{compare: byDistanceTo(&f.Record)}, map[kind]*spec.Record{}
	others, bears := shortlist{compare: nearest.compare}, calls.bearingOn(f)
	for i := range calls.records {
		r := &calls.records[i]
		if len(calls.records) > maxCalls && !bears(r) {
			others.offer(r)
			continue
		}
		nearest.offer(r)
		if k := (kind{r.Op, r.Result}); ofKind[k] == nil || nearest.compare(r, ofKind[k]) < 0 {
			ofKind[k] = r
		}
	}
	kinds := slices.SortedFunc(maps.Values(ofKind), nearest.compare)

	chosen := []*spec.Record{&f.Record}
	for i := range f.After {
		chosen = append(chosen, &f.After[i])
	}
	chosen = fillUp(chosen, maxCalls, kinds[:min(len(kinds), maxKinds)])
	chosen = fillUp(chosen, maxCalls, nearest.best)
	return calls.draw(fillUp(chosen, minCalls, others.best), f)
}

// fillUp adds the first calls that are not chosen yet, until so many are.
func fillUp(chosen []*spec.Record, size int, from []*spec.Record) []*spec.Record {
	for _, r := range from {
		if len(chosen) < size && !slices.ContainsFunc(chosen, func(old *spec.Record) bool { return *old == *r }) {
			chosen = append(chosen, r)
		}
	}
	return chosen
}

// bearingOn accepts the calls by a finding's thread, and those about it. It also accepts what the
// wrong call's actor does meanwhile, and the calls about whatever the thread is then waiting on.
func (calls callList) bearingOn(f linear.Finding) func(*spec.Record) bool {
	wrong := &f.Record
	subjects := map[string]bool{f.Thread: true, wrong.Thread: true}
	for i := range calls.records {
		if r := &calls.records[i]; r.Actor == f.Thread && r.Call <= wrong.Call && wrong.Call <= r.Return {
			subjects[r.Thread] = true
		}
	}
	return func(r *spec.Record) bool {
		return subjects[r.Thread] || r.Actor == f.Thread || r.Actor == wrong.Actor && gap(r, wrong) == 0
	}
}

// draw gives the actors their rows in the order of the chosen calls, so that the wrong call is in
// view however many there are.
func (calls callList) draw(chosen []*spec.Record, f linear.Finding) *excerpt {
	var stamps []int64
	var actors []string
	for _, r := range chosen {
		stamps, actors = append(stamps, r.Call, r.Return), set.Add(actors, r.Actor)
	}
	slices.Sort(stamps)
	stamps = slices.Compact(stamps)
	slices.SortFunc(chosen, byStart)

	e := &excerpt{Columns: len(stamps), Calls: len(calls.records), Actors: len(calls.byActor)}
	for _, actor := range actors {
		e.Rows = append(e.Rows, actorRow{Actor: clip(actor, maxName), Calls: calls.byActor[actor]})
	}
	for _, r := range chosen {
		clipped := clipNames(*r)
		title := clipped.String()
		row := &e.Rows[slices.Index(actors, r.Actor)]
		row.Bars = append(row.Bars, bar{
			// The row names the actor, and the bar stands for the stamps.
			Label: title[len(clipped.Actor+": "):strings.LastIndex(title, " [")], Title: title, Line: r.Line,
			From: slices.Index(stamps, r.Call), To: slices.Index(stamps, r.Return) + 1, Pending: r.Return == spec.Pending,
			Wrong: *r == f.Record, After: slices.Index(f.After, *r) + 1,
		})
	}
	return e
}

// shortlist keeps the maxCalls best of the calls that it is offered, in order.
type shortlist struct {
	compare func(a, b *spec.Record) int
	best    []*spec.Record
}

func (s *shortlist) offer(r *spec.Record) {
	if len(s.best) == maxCalls {
		if s.compare(r, s.best[maxCalls-1]) >= 0 {
			return
		}
		s.best = s.best[:maxCalls-1]
	}
	i, _ := slices.BinarySearchFunc(s.best, r, s.compare)
	s.best = slices.Insert(s.best, i, r)
}

func byStart(a, b *spec.Record) int {
	return cmp.Or(cmp.Compare(a.Call, b.Call), cmp.Compare(a.Line, b.Line))
}

// byDistanceTo prefers, among the calls that overlap one, those that begin nearest to it.
func byDistanceTo(to *spec.Record) func(a, b *spec.Record) int {
	return func(a, b *spec.Record) int {
		if order := cmp.Compare(gap(a, to), gap(b, to)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(apart(a.Call, to.Call), apart(b.Call, to.Call)), byStart(a, b))
	}
}

// gap is the time between two calls, or 0 if they overlap.
func gap(a, b *spec.Record) uint64 {
	later := max(a.Call, b.Call)
	return apart(later, min(later, a.Return, b.Return))
}

// apart is unsigned, as stamps may be negative and their difference then too large for an int64.
func apart(a, b int64) uint64 { return uint64(max(a, b) - min(a, b)) }
