package web

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/board"
)

var coursePage = sync.OnceValues(func() ([]byte, error) {
	var page bytes.Buffer
	err := Learn(&page)
	return page.Bytes(), err
})

func openCourse(t *testing.T) *tab {
	t.Helper()
	page, err := coursePage()
	if err != nil {
		t.Fatal(err)
	}
	return open(t, page)
}

// solutionKeys spells a part's solution as the keys that step each thread.
func solutionKeys(p part) (keys string) {
	for _, move := range p.Solution {
		keys += fmt.Sprint(1 + slices.IndexFunc(p.Board.Threads, func(t *board.Thread) bool { return t.Name == p.Board.Moves[move].Actor }))
	}
	return keys
}

func TestWinByClicks(t *testing.T) {
	p := openCourse(t)
	p.load("")
	p.click(`.card[href*="synchronized-start"]`)
	p.await(`document.querySelector(".player")`)
	p.want(".goal", "Goal", "one-native-thread")
	p.want(".removed", "start.lock", "start.unlock")

	p.click("#step-3")
	p.click("#run-2")
	p.want(".hue1 .next", "Waits for a change to t.osState")
	p.want(".hue2 .next", "Waits for Threads_lock, which a holds")
	p.want(".held.hue1", "Threads_lock")
	p.want(".changed", "ALLOCATED")
	p.click("#step-1")
	p.click(`.hue1 li[title^="Bind the JavaThread"]`)
	p.want(".hue1 [aria-current]", "start.unlock-threads")
	p.want(".pointer.set .changed", "eetop")
	p.want(".picture .window", "eetop and threadStatus")
	for _, id := range []string{"#run-2", "#run-1", "#run-1"} {
		p.click(id)
	}
	p.want(".record.absent", "freed")
	p.wantNo("#won")
	p.click("#run-3")
	p.want("#won", "It can be done in")
	p.want("#status", "one-native-thread is broken")
	p.want("#story", "A whole life fitted between two checks")

	p.click("#sequel")
	p.want("#status", "Stopped", "a waits at start.lock for t.monitor, which b holds")
	p.wantNo("#won, .removed")

	p.load("")
	p.want("#score", "1 of 14")
	p.want(".card.done h2", "Why start() is synchronized")
	p.click("#forget")
	p.load("")
	p.want("#score", "0 of 14")

	p.visit("#lesson=two-guards&part=2")
	p.click("#show")
	p.click("#sequel")
	p.want("#status", "No harm done", "a: t.start() → IllegalThreadStateException")
}

// Each part is won, its schedule tried on the sequel, and the next part reached, by keys alone.
func TestWinByKeys(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=run-is-not-start")
	lessons := course(t)
	if !testkit.Full() {
		lessons = lessons[:2]
	}
	for _, l := range lessons {
		for _, part := range l.Parts {
			p.want("h1", l.Title)
			p.wantNo("#won")
			p.press(solutionKeys(part))
			p.want("#won", "There is no shorter way")
			if part.Sequel != nil {
				p.press("t")
				p.want(".goal", part.Sequel.Name)
			}
			p.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("h1").id = "old"`))
			p.press("n")
			p.await(`!document.querySelector("#old")`)
		}
	}
	p.load("")
	p.want("#score", fmt.Sprint(len(lessons), " of 14"))
}

func TestShowMeWinsEveryPartAndNoSequel(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws every lesson")
	}
	p := openCourse(t)
	p.load("")
	for _, l := range course(t) {
		for i, part := range l.Parts {
			// One script does it all, so that the browser need not paint in between.
			said := eval[string](p, fmt.Sprintf(`{
				history.replaceState(null, "", "#lesson=%s&part=%d");
				dispatchEvent(new Event("hashchange"));
				const text = (id) => document.getElementById(id)?.textContent ?? "";
				document.getElementById("show").click();
				const won = text("won");
				document.getElementById("sequel")?.click();
				[won, text("won"), text("status")].join("|");
			}`, l.ID, i+1))
			want := `^Goal met.*no shorter way\.\|`
			if part.Sequel != nil {
				want += `\|(Stopped|No harm done)`
			}
			if !regexp.MustCompile(want).MatchString(said) {
				t.Errorf("%s, part %d: the page says %q", l.ID, i+1, said)
			}
		}
	}
}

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

func TestLinks(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=attach-restart&part=2")
	p.press("111111222111")
	before, fragment := p.text(".columns, .picture"), p.link()
	if want := "#lesson=attach-restart&part=2&moves=t:6,a:3,t:2"; fragment != want {
		t.Fatalf("the link is %s, want %s", fragment, want)
	}
	p.load(fragment)
	if after := p.text(".columns, .picture"); after != before {
		t.Errorf("the link leads to\n%s\nand not to\n%s", after, before)
	}

	for fragment, want := range map[string]string{
		"#lesson=nonsense":                           "no lesson",
		"#%%%":                                       "no lesson",
		"#lesson=handshake&part=3":                   `no part "3"`,
		"#lesson=handshake&part=length":              `no part "length"`,
		"#lesson=handshake&sequel=1":                 "no sequel",
		"#lesson=handshake&moves=main:6":             "step 6, by main, cannot happen",
		"#lesson=handshake&moves=main:99999999999":   "more than 5,000 steps",
		"#lesson=handshake&moves=main":               "not a thread and a number",
		"#lesson=handshake&moves=<b>nobody</b>:1":    "by <b>nobody</b>, cannot happen",
		"#lesson=handshake&moves=main:1:constructor": "cannot happen",
	} {
		p.visit(fragment)
		p.want("[role=alert]", want)
		p.want("h1", "Be the scheduler")
	}
}

func TestDamagedProgressIsIgnored(t *testing.T) {
	p := openCourse(t)
	p.load("")
	p.do(chromedp.Evaluate[chromedp.Void](`localStorage.setItem(progressKey, "{not json")`))
	p.load("#lesson=run-is-not-start")
	p.press("22")
	p.want("#status", "Read count.")
	p.want(".hue1 .next", "Write count.")
	p.press("22")
	p.want(".brief .done", "Part 1")
}

func TestNothingOverflowsAPhone(t *testing.T) {
	p := openCourse(t)
	p.look(360, 740, "dark", "reduce")
	p.load("")
	for _, fragment := range []string{"#lesson=check-then-start", "#lesson=attach-restart&moves=t:14,a:8", "#"} {
		p.visit(fragment)
		p.press("s")
		if over := eval[int](p, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
			t.Errorf("%s is %d pixels too wide", fragment, over)
		}
	}
}

func TestPictureForTheREADME(t *testing.T) {
	if os.Getenv("THREADLIFE_SCREENSHOT") == "" {
		t.Skip("THREADLIFE_SCREENSHOT=1 redraws docs/images/learn.png")
	}
	p := openCourse(t)
	p.look(1280, 752, "light", "reduce")
	p.load("#lesson=synchronized-start&moves=b:1,a:4,t:1,a:3")
	p.screenshot("../../docs/images/learn.png")
}
