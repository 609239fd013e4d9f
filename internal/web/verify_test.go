package web

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
)

// judgementOf judges a history for the page. The command's own words are tested with the command.
func judgementOf(t *testing.T, file string, h *spec.History) Judgement {
	t.Helper()
	r := linear.Check(t.Context(), h, linear.Options{})
	return Judgement{Verdict: r.Verdict, File: file, Word: fmt.Sprint(r.Verdict), Warnings: h.Warnings, Findings: r.Findings}
}

func verifyPage(t *testing.T, all *Judgements) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := Verify(&page, all); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func recorded(t *testing.T, name string) *spec.History {
	t.Helper()
	_, all := testkit.Histories(t, name+".jsonl")
	return all[0]
}

// polled is a running thread that some actors all query at once, in rounds. One answer is NEW.
func polled(actors, rounds int) *spec.History {
	h := &spec.History{VM: spec.HotSpot17, Records: []spec.Record{
		{Actor: "main", Op: spec.OpStart, Thread: "t", Call: 1, Return: 2, Result: spec.OK, Line: 2},
		{Actor: "t", Op: spec.OpBody, Thread: "t", Call: 3, Return: spec.Pending, Line: 3},
	}}
	for i := range actors * rounds {
		call := int64(4 + 2*i)
		h.Records = append(h.Records, spec.Record{
			Actor: fmt.Sprint("a", i%actors), Op: spec.OpGetState, Thread: "t", Call: call, Return: call + int64(2*actors-1), Result: spec.Runnable, Line: 4 + i,
		})
	}
	h.Records[len(h.Records)*2/3].Result = spec.New
	return h
}

// scattered has calls that overlap at random, with stamps that are often equal and as far apart as can be.
func scattered(random *rand.Rand) *spec.History {
	h, names := &spec.History{}, 1+random.IntN(40)
	stamp := func() int64 { return (random.Int64N(61) - 30) * (math.MaxInt64 / 31) }
	for i := range 1 + random.IntN(80) {
		a, b := stamp(), stamp()
		r := spec.Record{
			Actor: fmt.Sprint("t", random.IntN(names)), Op: spec.OpJoin, Thread: fmt.Sprint("t", random.IntN(3)),
			Call: min(a, b), Return: max(a, b), Result: spec.OK, Line: i + 1,
		}
		if random.IntN(8) == 0 {
			r.Return, r.Result = spec.Pending, ""
		}
		h.Records = append(h.Records, r)
	}
	return h
}

func TestAnExcerptIsTrueToItsHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		h := scattered(random)
		named := random.Perm(len(h.Records))[:min(len(h.Records), 1+random.IntN(5))]
		f := linear.Finding{Thread: "t0", Record: h.Records[named[0]]}
		for _, i := range named[1:] {
			f.After = append(f.After, h.Records[i])
		}
		e, bars := countCalls(h).around(f), map[int]bar{}
		for _, row := range e.Rows {
			for _, b := range row.Bars {
				place := slices.Index(named, b.Line-1)
				if _, twice := bars[b.Line-1]; twice || h.Records[b.Line-1].Actor != row.Actor || b.Wrong != (place == 0) || b.After != max(place, 0) {
					t.Fatalf("%+v is in the row of %s, for\n%v", b, row.Actor, f)
				}
				bars[b.Line-1] = b
			}
		}
		missing := slices.ContainsFunc(named, func(i int) bool { return bars[i].Line == 0 })
		if missing || e.Rows[0].Actor != f.Record.Actor || len(bars) > maxCalls || len(bars) < min(len(h.Records), minCalls) ||
			len(h.Records) <= maxCalls && len(bars) < len(h.Records) {
			t.Fatalf("%+v is drawn for\n%v", e, f)
		}
		for i, a := range bars {
			for j, b := range bars {
				if before := h.Records[i].Return < h.Records[j].Call; before != (a.To <= b.From) || a.To > e.Columns {
					t.Fatalf("%+v and %+v are out of order", a, b)
				}
			}
		}
	}
}

func TestAnExcerptHasTheNearestCallsAndTheRareOnes(t *testing.T) {
	h := polled(1, 30_000)
	h.Records = append(h.Records, spec.Record{Actor: "stranger", Op: spec.OpYield, Thread: "stranger", Call: 1, Return: 1 << 40, Result: spec.OK})
	f := judgementOf(t, "h", h).Findings[0]
	e := countCalls(h).around(f)
	var actors []string
	for _, row := range e.Rows {
		actors = append(actors, row.Actor)
	}
	if slices.Sort(actors); !slices.Equal(actors, []string{"a0", "main", "t"}) || e.Actors != 4 || e.Calls != 30_003 {
		t.Errorf("the rows are %v, of %d actors and %d calls", actors, e.Actors, e.Calls)
	}
	polls := e.Rows[0].Bars
	if first, last := polls[0].Line, polls[len(polls)-1].Line; last-first != maxCalls-3 || first > f.Record.Line-10 || last < f.Record.Line+10 {
		t.Errorf("lines %d to %d are drawn around line %d", first, last, f.Record.Line)
	}
}

func TestTheFirstCallsGoByTimeAndNotByLine(t *testing.T) {
	h := polled(1, 100)
	slices.Reverse(h.Records)
	rows := countCalls(h).first().Rows
	if last := rows[len(rows)-1].Bars; rows[0].Actor != "main" || len(last) != maxCalls-2 || last[0].Line != 4 || last[0].Wrong {
		t.Errorf("the rows are %+v", rows)
	}
}
