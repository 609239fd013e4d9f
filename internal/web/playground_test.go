package web

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"
)

var builtPlayground = sync.OnceValues(func() ([]byte, error) {
	checker, err := BuildChecker(context.Background())
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = Playground(&page, checker)
	return page.Bytes(), err
})

func playgroundPage(t *testing.T) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles the checker to WebAssembly")
	}
	page, err := builtPlayground()
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// write replaces an editor's text, as pasting would.
func (p *tab) write(selector, text string) {
	p.Helper()
	eval[bool](p, fmt.Sprintf(`{
		const input = document.querySelector(%q);
		input.value = %q;
		input.dispatchEvent(new Event("input"));
	}`, selector, text))
}

func (p *tab) program() string { return eval[string](p, `document.querySelector("#program").value`) }

const hasVerdict = `document.querySelector("#verdict") && !document.querySelector("[aria-busy]")`

// settle waits for a verdict, and for the board to grow to the position.
func (p *tab) settle() {
	p.Helper()
	p.await(hasVerdict)
}

func (p *tab) check() {
	p.Helper()
	p.click("#check")
	p.settle()
}

const lostUpdate = `public class Main {
    static volatile int count;
    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            count++;
        });
        other.start();
        count++;
        other.join();
        assert count == 2 : "lost";
    }
}
`

// The page is slow to load, so its tests share one, in this order.
func TestPlayground(t *testing.T) {
	p := open(t, playgroundPage(t))
	p.load("")
	for _, test := range []struct {
		name string
		run  func(*tab)
	}{
		{"editing", testEditing}, {"playing", testPlaying}, {"a protocol", testProtocol}, {"budgets", testBudgets},
		{"an exercise", testExercise}, {"links", testProgramLinks}, {"drafts", testDrafts},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(&tab{t, p.ctx, p.url}) })
	}
}

func testEditing(p *tab) {
	p.check()
	p.want("#outcome", "FAIL on hotspot25", "never ends")
	p.write("#program", "")
	p.want("#stale", "Check it again")
	p.click("#program")
	p.press("class A {\rstatic int n = true;\r}")
	if want := "class A {\n    static int n = true;\n}"; p.program() != want || p.text(".editable .text") != strings.ReplaceAll(want, "\n", "|")+"|" {
		p.Errorf("the editor has %q, and shows %q", p.program(), p.text(".editable .text"))
	}
	p.want(".editor .keyword", "class|static|int")
	testIndenting(p)
	p.write("#program", strings.Replace(lostUpdate, "other.start", "other.begin", 1))
	p.check()
	p.want("#problems", "line 7", "begin")
	p.want(".editor .line:nth-child(7) .problem", "begin")
}

func testIndenting(p *tab) {
	for _, c := range []struct {
		shift bool
		want  string
	}{{false, "    a\n\n      b\n    \tc\n         d"}, {true, "a\n\nb\nc\n d"}} {
		p.write("#program", "a\n\n  b\n\tc\n     d")
		eval[bool](p, fmt.Sprintf(`{
			const input = document.querySelector("#program");
			input.select();
			input.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", shiftKey: %t }));
		}`, c.shift))
		if got := p.program(); got != c.want {
			p.Errorf("Tab, with Shift %t, makes %q, want %q", c.shift, got, c.want)
		}
	}
}

func testPlaying(p *tab) {
	p.write("#program", lostUpdate)
	p.check()
	p.want("#status", "An assert fails in main, Bank.java:10", "lost")
	p.want(".source .line:nth-child(10)", "main")
	p.want(`[data-field="count"]`, "1")
	p.want(".sequence", "8: count++;reads count = 0", "5: count++;reads count = 0")

	// The keys come faster than the board grows. Here main reads and writes before the other thread begins.
	p.press("r11111")
	p.await(`!player.growing && document.querySelector("#caption").textContent.includes("Your own run")`)
	p.press("22")
	p.await(`document.querySelector('[data-field="count"]').textContent.includes("2")`)
	p.press("2111")
	p.await(`document.querySelector("#status").textContent.includes("ended, with exit code 0")`)
	p.settle()
	p.click("td button")
	p.settle()
	p.click("#back")
	p.settle()
	p.want(".column .next", "Ended|Ended")
	p.press("vc")
	p.settle()
	p.want("#caption", "Counterexample")
	p.want(".sequence", "start.set-eetop")
	p.look(360, 740, "dark", "reduce")
	p.wantNoOverflow()
	p.look(1024, 600, "light", "reduce")
}

func testProtocol(p *tab) {
	p.visit("#example=cpython-starts-one-thread-twice")
	p.check()
	p.want("#outcome", "FAIL on cpython", "start-once")
	p.write("#protocol", "protocol mine\n\nnonsense")
	p.check()
	p.want("#problems", "protocol, line 3")
	p.want(".editor:not([hidden]) .line:nth-child(3) .problem", "nonsense")
}

const vast = `public class Main {
    static volatile int n;
    public static void main(String[] args) {
        for (int t = 0; t < 9; t++) new Thread(() -> { for (int i = 0; i < 9; i++) n++; }).start();
    }
}`

func testBudgets(p *tab) {
	p.visit("#new=java")
	p.write("#program", vast)
	p.click("#check")
	p.await(`document.querySelector("#progress meter")`)
	p.click("#stop")
	p.settle()
	p.want("#verdict", "INCOMPLETE")
	eval[bool](p, `!store.set("memory", memoryChoices[0])`)
	p.check()
	p.want("#verdict", "INCOMPLETE (out of memory)")
}

func testExercise(p *tab) {
	p.click("#exercises")
	p.click(`.item[href="#exercise=lost-update"]`)
	p.await(`document.querySelector("#clue")`)
	faulty := p.program()
	for _, wrong := range []string{strings.Replace(faulty, "count++;", "", 1), strings.Replace(faulty, "private int", "private volatile int", 1)} {
		p.write("#program", wrong)
		p.check()
		p.want("#verdict", "Not solved")
	}
	p.write("#program", strings.NewReplacer("void increment", "synchronized void increment", "int get", "synchronized int get").Replace(faulty))
	p.check()
	p.want("#verdict", "Solved")
	p.click("#exercises")
	p.want(".item.done", "lost update")
	p.press(kb.Escape)
}

func testProgramLinks(p *tab) {
	const text = "// é, 😀 and </script><img src=x>\nactor a { }\n"
	p.visit("#new=scenario")
	p.write("#program", text)
	p.click("#vm-hotspot11")
	p.click("#share")
	p.await(`document.querySelector("#notice input")`)
	link := eval[string](p, `new URL(document.querySelector("#notice input").value).hash`)
	p.visit("#new=java")
	p.visit(link)
	if p.program() != text || !eval[bool](p, `document.querySelector("#vm-hotspot11").checked`) {
		p.Errorf("the link carries %q, or lacks its VM", p.program())
	}
	p.wantNo("img")
	for fragment, want := range map[string]string{
		link[:len(link)-3]: "cut short",
		"#draft=other":     "does not keep",
		"#exercise=none":   "no exercise",
		"#program=" + settled[string](p, `packWork({program: 1})`):                   "no program that this release can read",
		"#program=" + settled[string](p, `packWork({program: " ".repeat(3 << 20)})`): "too large",
	} {
		p.visit(fragment)
		p.want("[role=alert]", want)
	}
	// This is version 1 of the format, which every later release has to open.
	p.visit("#program=" + versionOneLink)
	p.want(".editable", "actor a { }")
}

const versionOneLink = "H4sIAAAAAAACA0XMwQrCMBAE0F8pew6CN-ln6FE8LHFrA0k27G6qpfTfTVvB47xhZoGJRANn6M8OhhAJesCTjUL4VHBQhF-CaVNv" +
	"LB12S7cebuw5tqKlKSn0dxjZtLBd4OEgVUOjo7aQiKvp9pLnBplvpUrg2mjAqOQAY-T3FT39qU3Kvvpl-pD4oPvp-gXKAQ8IugAAAA"

// The tests before this one have opened examples and links, and none may have replaced a draft.
func testDrafts(p *tab) {
	p.load("")
	p.want(".editable", "😀")
	p.click("#mine")
	p.want("#mine-menu .item", "Bank.java", "double-start.threads", "Main.java", "mine.threads")
	p.click("#mine-menu .item:last-child")
	p.await(`document.querySelector("#program-tab").textContent === "Bank.java"`)
	if p.program() != lostUpdate {
		p.Errorf("the first draft now has %q", p.program())
	}
	p.visit("#exercise=lost-update")
	for _, c := range []struct{ agrees, isKept bool }{{false, true}, {true, false}} {
		eval[bool](p, fmt.Sprintf(`!(confirm = () => %t)`, c.agrees))
		if p.click("#discard"); strings.Contains(p.program(), "synchronized") != c.isKept {
			p.Errorf("after the answer %t, the editor has %q", c.agrees, p.program())
		}
	}
}

func TestPictureOfThePlayground(t *testing.T) {
	if os.Getenv("THREADLIFE_SCREENSHOT") == "" {
		t.Skip("THREADLIFE_SCREENSHOT=1 redraws docs/images/playground.png")
	}
	p := open(t, playgroundPage(t))
	p.look(1280, 1010, "light", "reduce")
	p.load("")
	p.check()
	// The picture is to show the editor and the player at once.
	eval[string](p, `document.querySelector("style").textContent +=
		":root { font-size: 14px } .desk { height: 25rem } .summary, .finding { display: none } .on-source .source { min-height: 30rem }"`)
	p.screenshot("../../docs/images/playground.png")
}

func TestPlaygroundInFirefox(t *testing.T) {
	p := openInFirefox(t, playgroundPage(t))
	p.load("#new=java")
	p.typeIn("#program", "\ue009a") // Ctrl-A
	p.typeIn("#program", "class A { public static void main(String[] x) { int n = 7;\nassert n == 8; } }")
	p.click("#check")
	p.await(hasVerdict)
	p.want("#outcome", "FAIL", "Main.java:2")
	p.want(`[data-field="n"]`, "7")
	p.click("#undo")
	p.await(`document.querySelector(".counter").textContent.includes(" of ")`)
	p.load("")
	p.want(".editable", "assert n == 8")
}

func TestThePlaygroundNeedsItsOwnCheckout(t *testing.T) {
	if hasOwnAssets(fstest.MapFS{"assets/checker.js": {Data: []byte("// of a later release")}}) {
		t.Error("other scripts were taken for the command's own")
	}
	t.Chdir(t.TempDir())
	if _, err := BuildChecker(t.Context()); err == nil || !strings.Contains(err.Error(), "run this in its checkout") {
		t.Errorf("outside the checkout, the error is %v", err)
	}
}
