package web

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.com/threadlife/internal/testkit"
)

// patience only bounds a test that has already failed: each wait ends as soon as the page is ready.
const patience = 4 * time.Minute

var stopChromium = func() {}

func TestMain(m *testing.M) {
	defer func() { stopChromium() }()
	defer func() { stopFirefox() }()
	m.Run()
}

// chromium is started once for all the tests. chromedp turns off its sandbox only for root.
var chromium = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil // open reports it as a missing tool
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	ctx, _ := chromedp.NewContext(allocator)
	stopChromium = func() {
		_ = chromedp.Cancel(ctx) // asked politely, it removes its temporary files
		stop()
	}
	return ctx, chromedp.Do(ctx)
})

// tab is a test's turn in Chromium's one tab, as a new tab is slow to open.
// Anything that it writes to the console fails the test.
type tab struct {
	*testing.T
	ctx context.Context
	url url.URL
}

func open(t *testing.T, page []byte) *tab {
	t.Helper()
	browser, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	if browser == nil {
		testkit.Missing(t, "chromium on PATH")
	}
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(browser, patience)
	p := &tab{t, ctx, url.URL{Scheme: "file", Path: path}}
	console := chromedp.Console(ctx)
	t.Cleanup(func() {
		defer cancel()
		const last = "the test is over"
		p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("localStorage.clear(); console.log(%q)", last)))
		for message, err := range console {
			if err != nil || message.Text == last {
				break
			}
			t.Errorf("console: %s", message)
		}
	})
	p.look(1024, 600, "light", "reduce")
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

// look sets the window's size, its colour scheme and its preference for motion.
func (p *tab) look(width, height int64, scheme, motion string) {
	p.Helper()
	p.do(chromedp.EmulateViewport(width, height))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: motion}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		p.Fatal(err)
	}
}

// load opens the page afresh at a link's fragment.
func (p *tab) load(fragment string) {
	p.Helper()
	p.url.RawQuery += "x" // or the browser would only move within the page
	p.do(chromedp.Navigate(p.url.String() + fragment))
	p.await(`document.querySelector("main")`)
}

// visit follows a link within the page.
func (p *tab) visit(fragment string) {
	p.Helper()
	p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector("main").remove(); location.hash = %q`, fragment)))
	p.await(`document.querySelector("main")`)
}

func (p *tab) await(condition string) {
	p.Helper()
	p.do(chromedp.Evaluate[chromedp.Void](`new Promise((done) => {
		const check = () => (`+condition+`) && done(observer.disconnect());
		const observer = new MutationObserver(check);
		observer.observe(document, {childList: true, subtree: true, attributes: true});
		check();
	})`, chromedp.EvalAwaitPromise))
}

func eval[T any](p *tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

// settled is eval for a promise.
func settled[T any](p *tab, promise string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](promise, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return value
}

// click presses the mouse on an element, so it misses one that is hidden or covered.
func (p *tab) click(selector string) {
	p.Helper()
	at := eval[[2]float64](p, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// textScript joins the texts of the elements that match.
func textScript(selector string) string {
	return fmt.Sprintf(`Array.from(document.querySelectorAll(%q), (e) => e.textContent).join("|")`, selector)
}

func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, textScript(selector))
}

func (p *tab) want(selector string, parts ...string) {
	p.Helper()
	wantParts(p.T, selector, p.text(selector), parts)
}

func wantParts(t *testing.T, selector, got string, parts []string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s reads %q, which lacks %q", selector, got, part)
		}
	}
}

func (p *tab) wantNo(selector string) {
	p.Helper()
	if eval[bool](p, fmt.Sprintf(`!!document.querySelector(%q)`, selector)) {
		p.Errorf("the page has %s: %q", selector, p.text(selector))
	}
}

// link asks the page for a link to its position, and returns the fragment.
func (p *tab) link() string {
	p.Helper()
	p.press("l")
	return strings.TrimPrefix(eval[string](p, `document.querySelector("#status input").value`), p.url.String())
}

// reload opens the page afresh at whatever its address is by now.
func (p *tab) reload() {
	p.Helper()
	p.load(eval[string](p, "location.hash"))
}

// wantInView fails unless the middle of an element is in the window, and is not covered.
func (p *tab) wantInView(selector string) {
	p.Helper()
	if !eval[bool](p, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		const box = element.getBoundingClientRect();
		element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	}`, selector)) {
		p.Errorf("%s is not in view", selector)
	}
}

func (p *tab) wantNoOverflow() {
	p.Helper()
	if over := eval[int](p, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
		p.Errorf("%s is %d pixels too wide", eval[string](p, "location.hash"), over)
	}
}

func (p *tab) screenshot(path string) {
	p.Helper()
	png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(path, png, 0o600)
	}
	if err != nil {
		p.Fatal(err)
	}
}
