package web

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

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
	p.want(".hue1 .next", "Waits for the new OS thread to report that it is ready")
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
				want += `\|(Stopped|No harm done|The goal is not met)`
			}
			if !regexp.MustCompile(want).MatchString(said) {
				t.Errorf("%s, part %d: the page says %q", l.ID, i+1, said)
			}
		}
	}
}

// Each of these wins differs from that of Show me in what can truly be said of it.
func TestThePageTellsThePlayersOwnWin(t *testing.T) {
	p := openCourse(t)
	p.load("")
	for _, c := range []struct{ link, story, verdict string }{
		{"jamvm&part=2&moves=t:6,a:4,t:7,a:5", "after t had got its group", "group-books is broken"},
		{"jamvm&part=2&moves=t:5,a:3,t:1,a:6", "before t even had a group", "a: t.start() → IllegalThreadStateException"},
		{"phantom-group-entry&part=1&moves=t:14,a:10,t:11,a:2,t:9", "each added an entry", "a: t.start() → IllegalThreadStateException"},
		{"exit-and-join&part=2&moves=main:5,t:1,main:8,t:14,main:3", "t has left the thread list", ""},
		{"lost-wake-up&part=2&moves=waiter:1,setter:4,waiter:3", "between the test and the wait", "which waiter holds"},
		{"run-is-not-start&moves=main:9,t:1", "met the goal at step 4, and went on", ""},
	} {
		p.visit("#lesson=" + c.link)
		if p.want("#story", c.story); c.verdict != "" {
			p.press("t")
			p.want("#status", c.verdict)
			p.press("rs") // Show me tries the same schedule again
			p.want("#status", c.verdict)
		}
	}
}

func TestASecondOSThreadIsDrawn(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=synchronized-start")
	p.wantNo(".second")
	p.press("s")
	p.want(".natives:first-child", "second JavaThread", "second OS thread")
	p.want(".natives:last-child", "first JavaThread")
	p.wantNo(".dangling")
}

// doubleClick presses the mouse twice, and puts another control under it in between.
func (p *tab) doubleClick(selector, intruder string) {
	p.Helper()
	p.click(selector)
	p.await(fmt.Sprintf(`document.querySelector(%q)`, intruder))
	p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector(%q).style = "position: fixed; inset: 0; z-index: 9"`, intruder)))
	p.do(chromedp.MouseClickXY(100, 100, chromedp.ClickCount(2)))
}

func TestADoubleClickDoesOneThing(t *testing.T) {
	p := openCourse(t)
	p.load("#lesson=lost-wake-up&part=2&moves=waiter:1,setter:4,waiter:3")
	p.doubleClick("#sequel", ".sequel #next")
	if hash := eval[string](p, "location.hash"); !strings.Contains(hash, "sequel") {
		t.Errorf("the second click went on to %s", hash)
	}
	p.load("")
	p.doubleClick(".card", "#step-2")
	p.want(".counter", "0 steps")
	p.load("#lesson=run-is-not-start")
	p.doubleClick("#step-2", "#step-2")
	p.want(".counter", "2 steps")
}

func TestForgottenProgressComesBack(t *testing.T) {
	p := openCourse(t)
	win := func(lesson, keys string) {
		p.visit("#lesson=" + lesson)
		p.press(keys)
		p.visit("#")
		p.click("#forget")
		p.wantNo("#forget")
	}
	p.load("")
	p.wantNo("#forget, #restore")
	win("run-is-not-start", "2222")
	p.load("")
	win("lost-wake-up&part=2", "12222111")
	p.load("")
	p.want(".card:first-child", "0 of 2")
	p.click("#restore")
	p.load("")
	p.want(".card:first-child", "1 of 2")
	p.want(`.card[href*="lost-wake-up"]`, "1 of 2")
	p.wantNo("#restore")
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

func TestPictureForTheREADME(t *testing.T) {
	if os.Getenv("THREADLIFE_SCREENSHOT") == "" {
		t.Skip("THREADLIFE_SCREENSHOT=1 redraws docs/images/learn.png")
	}
	p := openCourse(t)
	p.look(1280, 752, "light", "reduce")
	p.load("#lesson=synchronized-start&moves=b:1,a:4,t:1,a:3")
	p.screenshot("../../docs/images/learn.png")
}
