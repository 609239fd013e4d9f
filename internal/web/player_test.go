package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// These try the player in the course. The other pages have the same one.

func TestControls(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=alive-but-new")
	p.press("1")
	p.want("#status", "t has not begun")
	p.press("@") // Shift and 2
	p.want(".counter", "5 steps")
	p.press("2")
	p.want("#status", "main waits at start.await-child")
	p.press(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowRight)
	p.want(".counter", "step 4 of 5")
	p.press("r33h")
	p.want("#status", "out of reach", "Undo 2 steps")

	p.press("r")
	for range 4 {
		p.wantNo("#won")
		p.press("h")
		p.click(".hinted")
	}
	p.want("#won", "There is no shorter way")
	p.want(".bar", "t.start() …", "t.isAlive() → true", "t.getState() → NEW")
	p.click(".tick")
	p.want(".counter", "step 6 of 11")

	p.look(1024, 600, "light", "no-preference")
	p.visit("#lesson=run-is-not-start")
	p.press("s")
	p.await(`document.querySelector("#won")`)
	p.want(".top .done", "5")
	p.wantNo(".brief .done") // to be shown is not to win
}

func TestNothingDiscardsARun(t *testing.T) {
	p := openCourse(t)
	back := func() {
		eval[bool](p, `!document.querySelector("main").remove() && !history.back()`)
		p.await(`document.querySelector("main")`)
	}
	p.load("#lesson=alive-but-new")
	p.press("223ss")
	p.want("#won", "Goal met")
	p.click("#back")
	p.want(".counter", "3 steps")
	p.press("s")
	back()
	p.want(".counter", "3 steps")

	// One script presses a key and leaves, with no time in between. The second round comes after a storm of keys.
	for i, storm := range []int{0, 45} {
		eval[bool](p, fmt.Sprintf(`{
			const click = (selector) => document.querySelector(selector).click();
			for (let i = 0; i < %d; i++) ["#undo", "#redo"].forEach(click);
			["#step-2", ".brand"].forEach(click);
			true;
		}`, storm))
		p.await(`document.querySelector(".contents")`)
		back()
		p.want(".counter", fmt.Sprint(4+i, " steps"))
	}
}

func TestAPausedRetryGivesItsVerdict(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=handshake&part=2")
	p.press("s")
	p.look(1024, 600, "light", "no-preference")
	p.press("t" + kb.ArrowLeft + "r")
	p.reload()
	p.want(".counter", "step 0 of")
	p.press(strings.Repeat(kb.ArrowRight, 10))
	p.want("#status", "Stopped")
}

func TestLinks(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=attach-restart&part=2")
	p.press("111111222111")
	before, fragment := p.text(".columns, .picture"), p.link()
	// The second is how the first release spelt it, and the third is what some mail programs make of it.
	for _, link := range []string{fragment, "#lesson=attach-restart&part=2&moves=t:6,a:3,t:2", strings.ReplaceAll(fragment, ":", "%3A")} {
		p.visit("#lesson=handshake")
		p.visit(link)
		if after := p.text(".columns, .picture"); after != before {
			t.Errorf("%s leads to\n%s\nand not to\n%s", link, after, before)
		}
	}
	if silent := eval[[]string](p, fmt.Sprintf(`Array.from(%q, (_, i) => %[1]q.slice(0, i)).slice(2).filter((cut) => {
		history.replaceState(null, "", cut);
		dispatchEvent(new Event("hashchange"));
		return !document.querySelector("[role=alert]");
	})`, fragment)); len(silent) > 0 {
		t.Errorf("these links are cut short, and open without a word: %q", silent)
	}

	for fragment, want := range map[string]string{
		"#lesson=nonsense":                             "no lesson",
		"#lesson=handshake&par":                        "cut short",
		"#lesson=handshake&part=2&moves=":              "cut short",
		"#lesson=handshake&part=3":                     `no part "3"`,
		"#lesson=handshake&part=length":                `no part "length"`,
		"#lesson=handshake&sequel=1":                   "no sequel",
		"#lesson=handshake&part=2&sequel=1&win=main:1": "is no win",
		"#lesson=handshake&at=3&moves=main:2":          `no step "3"`,
		"#lesson=handshake&moves=main:6":               "step 6, by main, cannot happen",
		"#lesson=handshake&moves=main:99999999999":     "more than 5,000 steps",
		"#lesson=handshake&moves=main":                 "not a thread and a number",
		"#lesson=handshake&moves=<b>nobody</b>:1":      "by <b>nobody</b>, cannot happen",
		"#lesson=handshake&moves=main:1:constructor":   "cannot happen",
	} {
		p.visit(fragment)
		p.want("[role=alert]", want)
		p.want("h1", "Be the scheduler")
	}
}

func TestOnAPhone(t *testing.T) {
	p := openCourse(t)
	p.look(360, 740, "dark", "reduce")
	p.load("#lesson=synchronized-start")
	p.click("#run-3")
	p.want(".changes", "Threads_lock held by b")
	for _, selector := range []string{"#run-3", ".changes", "#status"} {
		p.wantInView(selector)
	}
	for _, fragment := range []string{"#lesson=check-then-start", "#lesson=attach-restart&moves=t:14,a:8", "#"} {
		p.visit(fragment)
		p.press("s")
		p.wantNoOverflow()
	}
}
