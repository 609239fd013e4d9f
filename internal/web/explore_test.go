package web

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/threadlife/check/search"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

func parse(t *testing.T, name, source string) *spec.Scenario {
	t.Helper()
	s, err := spec.ParseScenario(name, strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func searched(t *testing.T, s *spec.Scenario, vm spec.VM, mutations ...spec.Mutation) *search.Result {
	t.Helper()
	m, err := vms.Compile(s, vm, mutations...)
	if err != nil {
		t.Fatal(err)
	}
	return search.Explore(t.Context(), m, search.Options{Witnesses: true})
}

func openReport(t *testing.T, results ...*search.Result) *tab {
	t.Helper()
	var page bytes.Buffer
	if err := Explore(&page, results); err != nil {
		t.Fatal(err)
	}
	p := open(t, page.Bytes())
	p.load("")
	return p
}

func TestEveryRunOfASearchIsOnItsBoard(t *testing.T) {
	for _, name := range []string{"attach-restart", "start-fails", "daemon-at-shutdown", "virtual-loser", "blocked-at-exit"} {
		r := searched(t, scenarios.Must(name), spec.HotSpot21)
		for limit, whole := range map[int]bool{maxBoardStates: true, 1: false} {
			built, err := buildResult(r, limit)
			if err != nil {
				t.Fatal(err)
			}
			if built.Board.Whole != whole || len(built.Outcomes) != len(r.Outcomes) {
				t.Fatalf("%s in %d states: whole is %v, with %d outcomes", name, limit, built.Board.Whole, len(built.Outcomes))
			}
			for i, o := range built.Outcomes {
				if whole && len(o.Route) != len(r.Witnesses[i].Steps) {
					t.Errorf("%s: the witness of %v has %d steps on the board", name, o.Values, len(o.Route))
				}
			}
		}
	}
}

func TestExploreNeedsASearch(t *testing.T) {
	if err := Explore(io.Discard, nil); err == nil {
		t.Error("a page was written for no search")
	}
}

func TestReportShowsItsWarnings(t *testing.T) {
	s := parse(t, "stop", "thread t { }\nactor a { t.start(); t.stop() }")
	p := openReport(t, searched(t, s, spec.HotSpot17), searched(t, s, spec.HotSpot21))
	if got := p.text(".warning"); !strings.Contains(got, "Warning on hotspot21, line 2: t.stop() can throw") {
		t.Errorf("the page says %q", got)
	}
}

func TestReportShowsOutcomesAndTheCounterexample(t *testing.T) {
	early, attach := scenarios.Must("interrupt-before-start"), scenarios.Must("attach-restart")
	p := openReport(t, searched(t, early, spec.HotSpot8), searched(t, early, spec.HotSpot17),
		searched(t, attach, spec.HotSpot21, "drop:start.eetop-guard"))
	p.want("h1", "attach-restart")
	p.want("#caption", "Counterexample: invariant one-native-thread")
	p.want(".sequence .event", "attach.set-eetop", "t.start()", "t.natives = 2", "window opens: eetop and threadStatus")
	p.want(".sequence .broken", "one-native-thread is broken")
	p.wantNo("#partial, #hint")

	p.visit("#scenario=1")
	p.want("tr", "hotspot8hotspot17", "flag=falseyes ▸no", "flag=truenoyes ▸")
	p.click("tr:last-child button")
	p.want("#caption", "Outcome: flag=true")
	p.want(".badge", "hotspot17")
	p.want(`[data-field="flag"]`, "true")
	p.press("r2")
	p.want("#caption", "Your own run")
	p.load(p.link())
	p.want("#status", "a took interrupt.set-flag")
	p.visit("#scenario=1&search=9")
	p.want("[role=alert]", `no search "9"`)
}

func TestReportOffersChoicesAndShowsALivelock(t *testing.T) {
	p := openReport(t,
		searched(t, parse(t, "spin", "var go = false\nactor a { while (go == false) { Thread.yield() } }"), spec.HotSpot21),
		searched(t, scenarios.Must("start-fails"), spec.HotSpot21))
	p.want(".sequence", "these steps repeat for ever")
	p.want("#status", "can repeat for ever")
	p.visit("#scenario=2&search=1&moves=a:4")
	p.click(".choices button")
	p.press("@")
	p.want(`[data-field="first"]`, "OutOfMemoryError")
	if link := p.link(); !strings.Contains(link, "a:4,a:1:fault,a:") {
		t.Errorf("the link %s lacks the fault", link)
	}
}

func TestALargeScenarioGetsItsWitnessesOnly(t *testing.T) {
	p := openReport(t, searched(t, parse(t, "large", `
		thread t { }
		thread u { }
		actor a { t.start(); u.join() }
		actor b { u.start(); state = t.getState() }
		actor c { alive = t.isAlive() }
		possible alive == true`), spec.HotSpot21))
	p.want("#partial", "witnesses only")
	p.want(`[data-field="alive"]`, "true")
	p.press("r" + kb.ArrowRight + kb.ArrowRight)
	var said string
	for _, key := range "345" {
		p.press(string(key))
		said += p.text("#status")
	}
	if !strings.Contains(said, "holds only the witnesses") {
		t.Errorf("no step off the witnesses was refused: %s", said)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `</script></title><img src=x onerror="console.error(1)"><!-- <script> {{.}} ${1} "'&amp;`
	s := parse(t, "hostile", "// "+hostile+"\nthread constructor { }\nactor __proto__ { toString = /* <img src=x> */ constructor.start() }\nnever toString == ok")
	s.Name = hostile
	p := openReport(t, searched(t, s, spec.HotSpot21))
	for _, selector := range []string{"title", "h1", "#description", "#source"} {
		p.want(selector, hostile)
	}
	p.want(".column h2", "constructor", "__proto__")
	p.want("#caption", "never toString == ok")
	p.wantNo("img, #page script")
}

func TestReportOfAScenarioWithNothingInIt(t *testing.T) {
	p := openReport(t, searched(t, parse(t, "idle", "actor a { }"), spec.HotSpot8))
	p.press("1!")
	p.want("#status", "a has ended")
}
