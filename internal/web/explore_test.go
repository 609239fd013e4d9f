package web

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/java"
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

func reportPage(t *testing.T, results ...*search.Result) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := Explore(&page, results); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func openReport(t *testing.T, results ...*search.Result) *tab {
	t.Helper()
	p := open(t, reportPage(t, results...))
	p.load("")
	return p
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
	p.want("h1", "attach-restart with drop:start.eetop-guard: FAIL")
	p.want("#caption", "on hotspot21 with drop:start.eetop-guard")
	p.want("#caption", "Counterexample: invariant one-native-thread")
	p.want(".sequence .event", "attach.set-eetop", "t.start()", "t: OS threads so far = 2", "window opens: eetop and threadStatus")
	p.want(".sequence .broken", "one-native-thread is broken")
	p.wantNo("#partial, #hint")

	p.visit("#scenario=1")
	p.want("tr", "hotspot8hotspot17", "flag=falsethe VMs differyes ▸no", "flag=truethe VMs differnoyes ▸")
	p.wantNo("#mutant")
	p.click("tr:last-child button")
	p.want("#caption", "Outcome: flag=true")
	p.want(".badge", "hotspot17")
	p.want(`[data-field="flag"]`, "true")
	p.press("r2")
	p.load(p.link())
	p.want("#status", "a took interrupt.set-flag")
	p.visit("#scenario=1&search=9")
	p.want("[role=alert]", `no search "9"`)
}

const lostInterrupt = `
	thread t { flag = Thread.interrupted() }
	actor a { t.interrupt(); t.start() }
	actor b { alive = t.isAlive() }
	always flag == true`

func TestTheCounterexampleIsNotLost(t *testing.T) {
	s := parse(t, "lost", lostInterrupt)
	p := openReport(t, searched(t, s, spec.HotSpot8), searched(t, s, spec.HotSpot11), searched(t, s, spec.HotSpot17))
	const caption, finale = "Counterexample: always flag == true", "The claim always flag == true fails here"
	p.want("h1", "FAIL on hotspot8, hotspot11")
	p.want("#status", finale)
	p.want(".sequence .broken", finale)

	first := eval[string](p, "String(player.game.path[0].thread + 1)")
	p.press("r" + first)
	position := p.text(".counter")
	for _, disturb := range []func(){
		func() {}, // the step itself was along the path
		p.reload,
		func() { p.click("#stage .pill:nth-child(3)"); p.want("#no-run", `"holds"`); p.click("#stage .pill") },
	} {
		disturb()
		p.want("#caption", caption)
		if got := p.text(".counter"); got != position || !strings.HasPrefix(got, "step 1 of") {
			t.Errorf("the counter reads %q, and read %q", got, position)
		}
	}
	p.click("#stage .pill:nth-child(2)")
	p.want("#caption", caption, "hotspot11")

	p.press("r" + map[string]string{"2": "3", "3": "2"}[first])
	p.reload()
	p.want("#caption", "Your own run")
	p.click("#again")
	p.want("#status", finale)
	p.click("#back")
	p.want(".counter", "1 step")
}

func TestAKnownFindingIsMarked(t *testing.T) {
	s := scenarios.Must("phantom-group-entry")
	p := openReport(t, searched(t, s, spec.HotSpot17), searched(t, s, spec.HotSpot21))
	p.want("h1", "PASS, with a known violation")
	p.want(".differs", "invariant group-books", "known ▸holds")
	p.want("#status", "group-books is broken", "The scenario expects this")
}

func TestNineThreadsKeepTheirNamesAndValuesInView(t *testing.T) {
	source := "var stop = false\nvar n = 0\nnever n == 1\n"
	for _, name := range "abcdefgh" {
		source += "actor " + string(name) + " { Thread.yield(); Thread.yield(); Thread.yield() }\n"
	}
	p := openReport(t, searched(t, parse(t, "nine", source+"actor last { if (stop == false) { n = 1 } }"), spec.HotSpot25))
	p.look(1280, 720, "light", "reduce")
	p.click("#step-9")
	for _, selector := range []string{"#step-9", "#undo", "#status", `[data-field="stop"]`, `[data-field="n"]`, ".changes"} {
		p.wantInView(selector)
	}
	eval[bool](p, `!document.querySelector(".sequence").scrollIntoView()`)
	p.wantInView(".heads .shared code")
	p.wantInView(".sequence .broken")
}

func TestAScenarioPlaysOnItsSourceInFirefox(t *testing.T) {
	p := openInFirefox(t, reportPage(t, searched(t, parse(t, "lost", lostInterrupt), spec.HotSpot8)))
	p.load("")
	p.want("#status", "fails here")
	p.press("rv")
	p.want(".source .here", "actor a { t.interrupt(); t.start() }")
	p.click("#redo")
	p.load(evalInFirefox[string](p, "location.hash"))
	p.want("#caption", "Counterexample")
	p.want(".by-line .counter", "step 1 of")
}

func TestJavaPlaysOnItsSource(t *testing.T) {
	const hostile = `a,b:%2C</script><img src=x>`
	program, err := java.Read("Two.java", strings.NewReader(`public class Two {
		static final Object lock = new Object();
		static int done;
		public static void main(String[] args) throws InterruptedException {
			Thread worker = new Thread(() -> {
				synchronized (lock) { done = 1; }
			}, "`+hostile+`");
			synchronized (lock) {
				worker.start();
				worker.join();
			}
		}
	}`))
	if err != nil {
		t.Fatal(err)
	}
	protocol, _ := vms.Protocol(java.DefaultVM)
	r, err := program.Explore(t.Context(), protocol, java.Options{})
	var page bytes.Buffer
	if err = errors.Join(err, Java(&page, []*java.Result{r}, []string{"Map.java"})); err != nil {
		t.Fatal(err)
	}
	p := open(t, page.Bytes())
	p.load("")
	p.want("h1", "Two.java: FAIL")
	p.want("#refused", "1 file could not be checked", "Map.java")
	p.want(".source .line:nth-child(6)", hostile+" waits")
	p.want(".source .line:nth-child(10)", "main waits")
	p.want(".column .next", "Waits for "+hostile+" to end", "Waits for lock, which main holds")
	p.want(`.held[data-field="lock"]`, "main")
	p.want(`[data-field="done"]`, "0")
	p.wantNo("img")
	p.press("v")
	p.want(".sequence", "start.set-eetop")
	p.want(".sequence .broken", "The program never ends")
	p.visit(eval[string](p, `linkTo({search: 1}, player.game.path)`))
	p.want("#caption", "Counterexample")
}

func TestReportOffersChoicesAndShowsALivelock(t *testing.T) {
	p := openReport(t,
		searched(t, parse(t, "spin", "var go = false\nactor a { while (go == false) { Thread.yield() } }"), spec.HotSpot21),
		searched(t, scenarios.Must("start-fails"), spec.HotSpot21))
	p.want(".sequence", "these steps repeat for ever")
	p.want("#status", "can repeat for ever", "progress is broken")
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
	if !strings.Contains(said, "holds only some runs") {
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
