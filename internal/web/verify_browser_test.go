package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
)

// drawingFaults is a script that lists what is wrong with the layout of the page.
const drawingFaults = `(() => {
	const faults = [], box = (e) => e.getBoundingClientRect(), { clientWidth, scrollWidth } = document.documentElement;
	if (scrollWidth > clientWidth) faults.push("the page is too wide");
	const wrong = document.querySelector(".call.wrong");
	if (wrong && (box(wrong).top < 0 || box(wrong).bottom > innerHeight)) faults.push("the wrong call is out of view");
	for (const figure of document.querySelectorAll(".finding .excerpt")) {
		const parts = [...figure.querySelectorAll(".call > *")].map((e) => [e.parentElement.title, box(e)]);
		for (const [i, [name, a]] of parts.entries()) {
			if (a.width < 2 || a.left < 0 || a.right > clientWidth) faults.push(name + " cannot be seen");
			for (const [other, b] of parts.slice(0, i)) {
				const shared = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
				if (shared > 1) faults.push(name + " covers " + other);
			}
		}
	}
	return faults.join("; ");
})()`

// drawnBar is a call as it lies on the screen.
type drawnBar struct {
	Title, Actor, Badge string
	Left, Right         float64
}

const drawnBars = `[...document.querySelectorAll(".finding")].map((finding) => [...finding.querySelectorAll(".call")].map((call) => {
	const { left, right } = call.querySelector(".span").getBoundingClientRect();
	return { title: call.title, actor: call.closest(".actor").querySelector("strong").textContent, badge: call.querySelector(".badge")?.textContent, left, right };
}))`

func located(r spec.Record) string { return fmt.Sprintf("%s, line %d", r, r.Line) }

func TestEachFindingIsDrawnAsItHappened(t *testing.T) {
	var all Judgements
	var want []map[string]string // for each finding, the badges by their calls
	var calls [][]spec.Record
	_, histories := testkit.Histories(t, "*/*.jsonl")
	for _, h := range append(histories, polled(300, 2)) {
		j := judgementOf(t, "h.jsonl", h)
		all.Add(j, h)
		for _, f := range j.Findings {
			badges := map[string]string{located(f.Record): "✗"}
			for i, r := range f.After {
				badges[located(r)] = fmt.Sprint(i + 1)
			}
			want, calls = append(want, badges), append(calls, h.Records)
		}
	}
	p := open(t, verifyPage(t, &all))
	p.load("")
	for _, width := range []int64{320, 800, 1280} {
		p.look(width, 600, "light", "reduce")
		if faults := eval[string](p, drawingFaults); faults != "" {
			t.Errorf("%d pixels wide: %s", width, faults)
		}
		drawn := eval[[][]drawnBar](p, drawnBars)
		if len(drawn) != len(want) {
			t.Fatalf("%d of %d findings are drawn", len(drawn), len(want))
		}
		for i, bars := range drawn {
			checkBars(t, bars, want[i], calls[i])
		}
	}
	if marked := eval[int](p, `document.querySelectorAll(".wrong").length`); marked != len(want) {
		t.Errorf("%d calls are marked, for %d findings", marked, len(want))
	}
}

func checkBars(t *testing.T, bars []drawnBar, badges map[string]string, calls []spec.Record) {
	t.Helper()
	records, marked := make([]spec.Record, len(bars)), 0
	for i, b := range bars {
		records[i] = calls[slices.IndexFunc(calls, func(r spec.Record) bool { return located(r) == b.Title })]
		if b.Badge != badges[b.Title] || b.Actor != records[i].Actor {
			t.Errorf("%+v should have the badge %q", b, badges[b.Title])
		}
		if b.Badge != "" {
			marked++
		}
	}
	if marked != len(badges) {
		t.Errorf("%d of these are marked: %v", marked, badges)
	}
	for i, a := range bars {
		for j, b := range bars {
			if before := records[i].Return < records[j].Call; before != (a.Right <= b.Left) {
				t.Errorf("%+v and %+v are out of order", a, b)
			}
		}
	}
}

func TestTheWrongCallIsInViewOnAPhone(t *testing.T) {
	firstCall := &spec.History{VM: spec.HotSpot8, Records: []spec.Record{{Actor: "a", Op: spec.OpIsAlive, Thread: "t", Call: 1, Return: 1, Result: spec.True}}}
	firstCall.Warnings = slices.Repeat([]spec.Warning{{Kind: "unknown-key", Line: 1, Text: strings.Repeat("Many words. ", 30)}}, 25)
	legal := recorded(t, "legal/jdk8-race")
	for _, c := range []struct {
		history    *spec.History
		call, also string
	}{
		{firstCall, "t.isAlive() = true", "and 5 more warnings"},
		{recorded(t, "illegal/lost-wake-up"), "t0.join() never returned", "This is the whole history."},
		{polled(400, 1), "t.getState() = NEW", "Left out: 378 calls and 378 actors."},
	} {
		t.Run(c.call, func(t *testing.T) {
			var all Judgements
			all.Add(judgementOf(t, "first.jsonl", legal), legal)
			all.Add(judgementOf(t, "testdata/histories/illegal/second.jsonl", c.history), c.history)
			p := open(t, verifyPage(t, &all))
			p.look(360, 560, "dark", "no-preference")
			p.load("")
			p.want("h1", "2 files: 1 illegal, 1 legal")
			p.want(".wrong", c.call)
			p.want("main", c.also)
			if faults, scrolled := eval[string](p, drawingFaults), eval[float64](p, "scrollY"); faults != "" || scrolled > 0 {
				t.Errorf("scrolled by %v pixels: %s", scrolled, faults)
			}
		})
	}
}

func TestVerifyKeepsHostileTextAsText(t *testing.T) {
	const hostile = "</script></title><img src=x>\n\u202e"
	name := hostile + strings.Repeat("é", 100_000)
	h := &spec.History{VM: spec.HotSpot8, Warnings: []spec.Warning{{Kind: "unknown-key", Text: "<img src=x>"}}, Records: []spec.Record{
		{Actor: name, Op: spec.OpMonitorEnter, Thread: name + "t", Call: 1, Return: 2, Result: spec.OK},
		{Actor: name, Op: spec.OpStart, Thread: name + "t", Call: 3, Return: 4, Result: spec.Value(name + "Exception")},
	}}
	j := judgementOf(t, " "+hostile, h)
	j.Notes = []string{name}
	var all Judgements
	all.Add(j, h)
	p := open(t, verifyPage(t, &all))
	p.look(360, 560, "light", "reduce")
	p.load("")
	p.wantNo("img")
	for _, selector := range []string{"title", "h1", ".head", ".reason", ".finding li", ".name", ".wrong", ".note", ".warning"} {
		p.want(selector, `</script></title><img src=x>\n\u202e`)
	}
	p.want(".name", "… (99,950 more characters)")
	if faults, length := eval[string](p, drawingFaults), len(p.text("main")); faults != "" || length > 20_000 {
		t.Errorf("the page has %d bytes of text: %s", length, faults)
	}
}

func TestWhatThePageLeavesOutIsCounted(t *testing.T) {
	var all Judgements
	legal, illegal := recorded(t, "legal/equal-stamps"), recorded(t, "illegal/actor-overlap")
	passed, failed := judgementOf(t, "legal.jsonl", legal), judgementOf(t, "illegal.jsonl", illegal)
	for range maxHistories + 1000 {
		all.Add(passed, legal)
	}
	failed.Findings = slices.Repeat(failed.Findings, 10)
	for range maxDrawings/10 + 1 {
		all.Add(failed, illegal)
	}
	all.Add(Judgement{Verdict: spec.Incomplete, File: "late.jsonl", Word: "incomplete", Detail: ": it ran out of time"}, &spec.History{})
	p := open(t, verifyPage(t, &all))
	p.load("#file22")
	p.want("h1", "1,222 files: 21 illegal, 1 incomplete, 1,200 legal")
	p.want("#file21 .undrawn", "no room to draw 9 findings")
	p.want("#file21 .wrong", "yield()")
	p.want("#file22", "late.jsonl: incomplete: it ran out of time")
	p.want(".unlisted", "1,000 more files, legal")
	if top := eval[float64](p, `document.querySelector("#file22").getBoundingClientRect().top`); top < -1 || top > 1 {
		t.Errorf("the link leaves its file %v pixels down", top)
	}
}

func TestVerifyInFirefox(t *testing.T) {
	var all Judgements
	for _, name := range []string{"legal/jdk8-race", "illegal/two-starts"} {
		h := recorded(t, name)
		all.Add(judgementOf(t, name, h), h)
	}
	p := openInFirefox(t, verifyPage(t, &all))
	p.load("")
	p.want("#file1 .head", "starter1: t0.start() = ok")
	p.want(".wrong", "t0.start() = ok")
	if faults := evalInFirefox[string](p, drawingFaults); faults != "" {
		t.Error(faults)
	}
	p.click("#summary summary")
	p.click(`[href="#file2"]`)
	p.click("#file2 summary")
	p.await(`document.querySelector("#file2 .call")`)
	p.want("#file2 [open]", "Drawn: the first 24 of 116 calls.")
}
