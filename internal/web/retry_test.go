package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/internal/web/lessons"
	sm "example.com/threadlife/statemachine"
)

// retried is what came of trying a win on its sequel.
type retried struct {
	Link       string
	Win, Retry []sm.Turn
	// Stopped is the thread whose turn could not be taken.
	Stopped string
	// Status is the page's verdict. It is read once for each way in which a retry ends.
	Status string
}

// retryScript makes seeded random wins of a part, and retries each. How long a thread keeps its turn
// varies from win to win, so that both fine and coarse interleavings come up.
const retryScript = `(async (id, index, wins) => {
	const part = (await (window.course ??= loadData())).find((lesson) => lesson.id === id).parts[index];
	const [old, graph] = [new Graph(part.board), new Graph(part.sequel.board)];
	let seed = 1;
	const random = () => (seed = (seed * 48271) %% 2147483647) / 2147483647;
	const turns = (edges) => edges.map(({ actor, step, choice }) => ({ actor, step, choice }));
	const ends = new Set();
	return Array.from({ length: wins }, () => {
		const [win, stay] = [[], random()];
		for (let state = 0; old.toGo(state) > 0; state = win.at(-1).to) {
			const open = old.edges(state).filter((edge) => old.toGo(edge.to) >= 0);
			win.push((random() < stay && open.find((edge) => edge.thread === win.at(-1)?.thread)) || open[Math.floor(random() * open.length)]);
		}
		const retry = new Retry(old, win, graph);
		const found = { Link: linkTo({ lesson: id, part: index + 1 }, win), Win: turns(win), Retry: turns(retry.edges), Stopped: retry.stopped?.actor };
		const thread = retry.stopped?.thread;
		const end = JSON.stringify([thread === undefined ? retry.state : graph.place(retry.state, thread), retry.detours.map((d) => d.waitsFor)]);
		if (ends.has(end)) return found;
		ends.add(end);
		history.replaceState(null, "", found.Link);
		dispatchEvent(new Event("hashchange"));
		document.getElementById("sequel").click();
		return { ...found, Status: document.getElementById("status").textContent };
	});
})(%q, %d, %d)`

// mends has, for each sequel, a pattern for the steps of every retry, which shows the mend at work.
// The step at which a thread is stopped comes last, after a "!".
var mends = map[string]string{
	"handshake/2":           `!t child.await-parent$`,
	"synchronized-start/1":  `a start.lock.*!b start.lock$|b start.lock.*!a start.lock$`,
	"two-guards/1":          `t exit.clear-eetop.*(a start.status-guard.*a start.unlock|b start.status-guard.*b start.unlock)[^!]*$`,
	"two-guards/2":          `a start.eetop-guard[^!]*$`,
	"alive-but-new/1":       `main start.set-eetop.*!watcher monitor.enter$`,
	"exit-and-join/1":       `main wait.release.*t notifyAll.wake.*main join.unlock[^!]*$`,
	"lost-wake-up/1":        `t exit.lock.*!(t monitor.acquire|main join.lock)$`,
	"lost-wake-up/2":        `^waiter monitor.enter,waiter code.test,!setter monitor.enter$|^setter monitor.enter,!waiter monitor.enter$`,
	"check-then-start/1":    `t exit.clear-eetop.* getState.read[^!]*$`,
	"interrupts/1":          `canceller interrupt.set-flag.*main start.create.*t park.wait[^!]*$`,
	"daemons/1":             `main destroy.check.*!main destroy.wait$`,
	"jamvm/1":               `!main start.await-child$`,
	"jamvm/2":               `a start.status-guard.*t attach.set-status[^!]*$`,
	"phantom-group-entry/1": `a start.status-guard.*t attach.set-status.*a start.eetop-guard[^!]*$|a start.eetop-guard.*t attach.set-status[^!]*$`,
	"linearizable/2":        `t exit.set-terminated.*!watcher monitor.enter$`,
}

// The judge is the sequel's machine, which plays each retry again.
func TestRetriesOfRandomWins(t *testing.T) {
	wins := testkit.Size(60, 3000)
	p := openCourse(t)
	p.load("")
	for _, l := range lessons.All() {
		for i, part := range l.Parts {
			if part.Sequel == nil {
				continue
			}
			key, m := fmt.Sprint(l.ID, "/", i+1), compile(t, part.Sequel.Setup, part.Claim)
			if mends[key] == "" {
				t.Fatalf("%s has no pattern for its mend", key)
			}
			mend := regexp.MustCompile(mends[key])
			for _, r := range settled[[]retried](p, fmt.Sprintf(retryScript, l.ID, i, wins)) {
				if err := r.check(m, mend); err != nil {
					t.Errorf("%s: %v", r.Link, err)
					break
				}
			}
		}
	}
}

func (r retried) check(m *sm.Machine, mend *regexp.Regexp) error {
	moves, err := m.Follow(r.Retry)
	if err != nil || len(moves) == 0 {
		return fmt.Errorf("the retry %v is no run: %w", r.Retry, err)
	}
	end := moves[len(moves)-1].Next
	steps, verdict := set.Names(r.Retry, sm.Turn.String), "No harm done"
	switch broken := slices.Concat(moves[len(moves)-1].Breaks, m.Broken(end)); {
	case len(broken) > 0:
		verdict = fmt.Sprint("The goal is not met, but ", broken[0], " is broken")
	case r.Stopped != "":
		at := m.Position(end, r.Stopped)
		steps = append(steps, fmt.Sprint("!", r.Stopped, " ", at.Step))
		verdict = fmt.Sprintf("Stopped. It is the turn of %[1]s, but %[1]s waits at %[2]s for", r.Stopped, at.Step)
	case m.Fate(end) != sm.AtRest:
		return fmt.Errorf("the retry %v neither stops nor ends", r.Retry)
	}
	switch {
	case !mend.MatchString(strings.Join(steps, ",")):
		return fmt.Errorf("the retry %v does not show the mend", steps)
	case r.Retry[0].Actor != r.Win[0].Actor:
		return fmt.Errorf("the retry %v drops the first turn", steps)
	case r.Status != "" && !strings.HasPrefix(r.Status, verdict):
		return fmt.Errorf("the page says %q, want %q", r.Status, verdict)
	}
	return nil
}
