package web

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/threadlife/internal/testkit"
)

// firefoxPrefs has Firefox choose a free port for Marionette, and keeps it off the network.
const firefoxPrefs = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("ui.prefersReducedMotion", 1);
`

var (
	errNoFirefox = errors.New("firefox or firefox-esr on PATH")
	stopFirefox  = func() {}
)

// firefox is started once for all the tests.
var firefox = sync.OnceValues(func() (*marionette, error) {
	path, err := exec.LookPath("firefox")
	if err != nil {
		if path, err = exec.LookPath("firefox-esr"); err != nil {
			return nil, errNoFirefox
		}
	}
	port, err := startFirefox(path)
	if err != nil {
		return nil, err
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		return nil, err
	}
	m := &marionette{conn, bufio.NewReader(conn)}
	if _, err := m.receive(); err != nil { // its greeting
		return nil, err
	}
	_, err = m.send("WebDriver:NewSession", fields{"timeouts": fields{"script": patience.Milliseconds()}})
	return m, err
})

// startFirefox returns the port on which a new Firefox, with a new profile, takes commands.
func startFirefox(path string) (port string, err error) {
	profile, err := os.MkdirTemp("", "threadlife-firefox")
	if err != nil {
		return "", err
	}
	stopFirefox = func() { _ = os.RemoveAll(profile) }
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPrefs), 0o600); err != nil {
		return "", err
	}
	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	// Firefox refuses to run as root in a home that is another user's. The last setting lets the
	// profile turn off its remote settings.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + profile, "TMPDIR=" + profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"}
	log, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", err
	}
	logEnded, removeProfile := make(chan struct{}), stopFirefox
	stopFirefox = func() {
		_ = cmd.Process.Kill()
		<-logEnded // which is when its child processes have followed it
		_ = cmd.Wait()
		removeProfile()
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	defer func() {
		go func() {
			_, _ = io.Copy(io.Discard, log)
			close(logEnded)
		}()
	}()
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, port, found := strings.Cut(lines.Text(), "Listening on port "); found {
			return port, nil
		}
		fmt.Fprintln(&said, lines.Text())
	}
	return "", fmt.Errorf("%s ended before it took commands:\n%s", path, &said)
}

// marionette speaks Firefox's own protocol, in which a message is its length, a colon and JSON.
type marionette struct {
	conn    net.Conn
	replies *bufio.Reader
}

// fields is a JSON object in a command.
type fields map[string]any

func (m *marionette) receive() ([]byte, error) {
	if err := m.conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	var length int
	if _, err := fmt.Fscanf(m.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(m.replies, message)
	return message, err
}

// send runs a command and returns its value. Commands never overlap, so all have the same number.
func (m *marionette) send(command string, parameters fields) (json.RawMessage, error) {
	message, err := json.Marshal([]any{0, 1, command, parameters})
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(m.conn, "%d:%s", len(message), message); err != nil {
		return nil, err
	}
	if message, err = m.receive(); err != nil {
		return nil, err
	}
	var failure struct{ Error, Message string }
	var result struct{ Value json.RawMessage }
	if err := json.Unmarshal(message, &[]any{nil, nil, &failure, &result}); err != nil {
		return nil, err
	}
	if failure.Error != "" {
		return nil, fmt.Errorf("%s: %s", failure.Error, failure.Message)
	}
	return result.Value, nil
}

// firefoxTab is a test's turn in Firefox's one tab.
type firefoxTab struct {
	*testing.T
	browser *marionette
	url     url.URL
}

// openInFirefox saves a page as a file, which load then shows.
func openInFirefox(t *testing.T, page []byte) *firefoxTab {
	t.Helper()
	if testing.Short() {
		t.Skip("Firefox is slow to start")
	}
	browser, err := firefox()
	if errors.Is(err, errNoFirefox) {
		testkit.Missing(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	// Firefox keeps each file's storage apart, so no test sees another's.
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	return &firefoxTab{t, browser, url.URL{Scheme: "file", Path: path}}
}

func askFirefox[T any](p *firefoxTab, command string, parameters fields) (value T) {
	p.Helper()
	reply, err := p.browser.send("WebDriver:"+command, parameters)
	if err == nil {
		err = json.Unmarshal(reply, &value)
	}
	if err != nil {
		p.Fatalf("%s %v: %v", command, parameters, err)
	}
	return value
}

func (p *firefoxTab) do(command string, parameters fields) {
	p.Helper()
	askFirefox[json.RawMessage](p, command, parameters)
}

// evalInFirefox gives an expression's value, or a promise's. It sees the document, but not the page's own names.
func evalInFirefox[T any](p *firefoxTab, expression string) T {
	p.Helper()
	return askFirefox[T](p, "ExecuteScript", fields{"script": "return (" + expression + ")"})
}

// load opens the page afresh at a link's fragment.
func (p *firefoxTab) load(fragment string) {
	p.Helper()
	p.do("Navigate", fields{"url": "about:blank"}) // or Marionette would take it for a move within the page, and not wait
	p.do("Navigate", fields{"url": p.url.String() + fragment})
	p.await(`document.querySelector("main")`)
}

// await tries a condition after each change to the document.
func (p *firefoxTab) await(condition string) {
	p.Helper()
	evalInFirefox[bool](p, `new Promise((done) => {
		const check = () => (`+condition+`) && done(true);
		new MutationObserver(check).observe(document, {childList: true, subtree: true, attributes: true, characterData: true});
		check();
	})`)
}

// find returns Marionette's name for the first element that matches.
func (p *firefoxTab) find(selector string) string {
	p.Helper()
	const elementKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the WebDriver standard
	return askFirefox[map[string]string](p, "FindElement", fields{"using": "css selector", "value": selector})[elementKey]
}

// click presses the mouse on an element, and fails on one that is hidden or covered.
func (p *firefoxTab) click(selector string) {
	p.Helper()
	p.do("ElementClick", fields{"id": p.find(selector)})
}

// typeIn gives an element the focus and types there. WebDriver's codes name the other keys, and a
// modifier stays down to the end of the text, so "\ue009a" is Ctrl-A.
func (p *firefoxTab) typeIn(selector, text string) {
	p.Helper()
	p.do("ElementSendKeys", fields{"id": p.find(selector), "text": text})
}

// press sends keys to whatever has the focus.
func (p *firefoxTab) press(keys string) {
	p.Helper()
	var actions []fields
	for _, key := range keys {
		actions = append(actions, fields{"type": "keyDown", "value": string(key)}, fields{"type": "keyUp", "value": string(key)})
	}
	p.do("PerformActions", fields{"actions": []fields{{"type": "key", "id": "keyboard", "actions": actions}}})
}

func (p *firefoxTab) want(selector string, parts ...string) {
	p.Helper()
	wantParts(p.T, selector, evalInFirefox[string](p, textScript(selector)), parts)
}
