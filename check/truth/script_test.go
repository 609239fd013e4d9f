package truth_test

import (
	"fmt"
	"strings"
)

// A cell is checked by a scenario. It brings t into the subject's state, performs the operation,
// which leaves its answer in r, r2 and r3, and then asks what the table's last column lists.
const template = `%s
var runs = 0; var begun = false; var beat = false; var done = false
var direct = false; var ranDirectly = false; var died = false

%s t {
    if (direct) { ranDirectly = true } else {
        runs = runs + 1
        %s
        begun = true
        while (done == false) { beat = true; %s }
    }
}
handler t { died = true }

actor a {
    %s
    if (ready) {
        %s
        state = t.getState(); alive = t.isAlive(); flag = t.isInterrupted(); isDaemon = t.isDaemon()
        priority = t.getPriority(); noGroup = t.getThreadGroup() == null; ran = runs
    }
    done = true
}
`

var (
	answerRegisters = []string{"r", "r2", "r3"}
	afterRegisters  = []string{"state", "alive", "flag", "isDaemon", "priority", "noGroup", "ran"}
)

const (
	awaitBody = "while (begun == false) { Thread.yield() }"
	launch    = "t.start(); " + awaitBody
	finish    = "done = true; t.join()"
	ready     = "; ready = true"
)

// subject is a kind of thread, and the statements that bring it into a state. They set ready,
// unless a fault that they need did not happen.
type subject struct{ faults, kind, setup string }

var subjects = map[string]subject{
	"new":                {"", "thread", ready},
	"running":            {"", "thread", launch + ready},
	"terminated":         {"", "thread", "t.start(); " + finish + ready},
	"attached":           {"", "attached", awaitBody + ready},
	"attached_daemon":    {"", "daemon attached", awaitBody + ready},
	"detached":           {"", "attached", finish + ready},
	"start_failed":       {"fault create t", "thread", "first = t.start(); ready = first != ok"},
	"virtual_new":        {"", "virtual thread", ready},
	"virtual_running":    {"", "virtual thread", launch + ready},
	"virtual_terminated": {"", "virtual thread", "t.start(); " + finish + ready},
}

// operation is what another thread does, and what t does on entering its body.
type operation struct {
	outside, inside string
	// subject, if set, takes the place of the cell's.
	subject string
}

// then makes a call, and goes on unless it throws.
func then(call, rest string) string { return "r = " + call + "; if (r == ok) { " + rest + " }" }

func interrupted(call string) string {
	return "a.interrupt(); r = " + call + "; r2 = Thread.interrupted()"
}

var operations = map[string]operation{
	"getState":          {outside: "r = t.getState()"},
	"isAlive":           {outside: "r = t.isAlive()"},
	"isDaemon":          {outside: "r = t.isDaemon()"},
	"getThreadGroup":    {outside: "r = t.getThreadGroup()"},
	"group activeCount": {outside: "r = group.activeCount()"},
	"start":             {outside: then("t.start()", awaitBody)},
	"run() directly":    {outside: "direct = true; t.run(); r = ranDirectly"},

	// The state afterwards tells a join that waited for the end from one that returned at once.
	"join()":                       {outside: "done = true; r = t.join()"},
	"join(10)":                     {outside: "r = t.join(10)"},
	"join(-1)":                     {outside: "r = t.join(-1)"},
	"join(), caller interrupted":   {outside: interrupted("t.join()")},
	"join(-1), caller interrupted": {outside: interrupted("t.join(-1)")},

	"interrupt, isInterrupted":    {outside: then("t.interrupt()", "r = t.isInterrupted()")},
	"setDaemon(true), isDaemon":   {outside: then("t.setDaemon(true)", "r = t.isDaemon()")},
	"setDaemon(false), isDaemon":  {outside: then("t.setDaemon(false)", "r = t.isDaemon()")},
	"setPriority(3), getPriority": {outside: then("t.setPriority(3)", "r = t.getPriority()")},
	"setPriority(11)":             {outside: "r = t.setPriority(11)"},

	"stop":                      {outside: then("t.stop()", "t.join(); if (died) { r = ThreadDeath }")},
	"resume":                    {outside: "r = t.resume()"},
	"countStackFrames":          {outside: "r = t.countStackFrames()"},
	"suspend, countStackFrames": {outside: "t.suspend(); r = t.countStackFrames(); t.resume()"},
	"suspend, resume": {outside: then("t.suspend()", `beat = false; Thread.sleep(1); r = beat; r2 = t.getState()
		t.resume(); while (t.isAlive() && beat == false) { Thread.yield() }; r3 = beat`)},

	"self: start":                          {inside: "r = t.start()"},
	"self: join(10)":                       {inside: "r = t.join(10)"},
	"self: sleep(-1)":                      {inside: "r = Thread.sleep(-1)"},
	"self: sleep(0)":                       {inside: "r = Thread.sleep(0)"},
	"self: sleep(10)":                      {inside: "r = Thread.sleep(10)"},
	"self: interrupt, sleep(-1)":           {inside: "t.interrupt(); r = Thread.sleep(-1)"},
	"self: interrupt, sleep(0)":            {inside: "t.interrupt(); r = Thread.sleep(0)"},
	"self: interrupt, sleep(10)":           {inside: "t.interrupt(); r = Thread.sleep(10)"},
	"self: interrupt, interrupted() twice": {inside: "t.interrupt(); r = Thread.interrupted(); r2 = Thread.interrupted()"},

	"interrupt, start: flag seen by the body":       {outside: "t.interrupt(); " + launch, inside: "r = t.isInterrupted()"},
	"start, interrupt, end, isInterrupted":          {outside: launch + "; t.interrupt(); " + finish + "; r = t.isInterrupted()"},
	"interrupt, detach, isInterrupted":              {outside: "t.interrupt(); " + finish + "; r = t.isInterrupted()"},
	"stop, start: body ran":                         {outside: then("t.stop()", "t.start(); "+finish+"; r = begun")},
	"stop (any exception ignored), start: body ran": {outside: "t.stop(); t.start(); " + finish + "; r = begun"},
	"stop, start, end, start":                       {outside: then("t.stop()", "t.start(); "+finish+"; r = t.start()")},
	"suspend, start: body makes progress":           {outside: then("t.suspend()", launch+"; r = begun")},
	"run() directly, start: total body runs": {
		outside: "direct = true; t.run(); direct = false; " + launch + "; r = runs; if (ranDirectly) { r = r + 1 }",
	},
	// Both ways to make a start fail are the one fault of a scenario.
	"start with a 2^50-byte stack": {subject: "start_failed", outside: "r = first"},
	"start fails for lack of address space, limit lifted, start": {
		subject: "start_failed", outside: "r = first; r2 = t.getState(); r3 = t.start(); " + awaitBody,
	},
}

// phrases has the table's answers that a scenario spells in another way.
var phrases = map[string]string{
	"absent": "NoSuchMethodError", "own group": "group", "zero": "0", "positive": "1",
	"at once": "ok", "blocks until the thread ends": "ok", "body ended by ThreadDeath": "ThreadDeath",
	"body runs on the caller": "true", "body does not run": "false",
}

func (c cell) source() (string, error) {
	op, known := operations[c.operation]
	if op.subject != "" {
		c.subject = op.subject
	}
	s, alsoKnown := subjects[c.subject]
	if !known || !alsoKnown {
		return "", fmt.Errorf("%s is neither scripted nor left out", c)
	}
	// A virtual thread that yields takes its interruptLock, and so can read BLOCKED. The table's only spins.
	idle := map[bool]string{false: "Thread.yield()"}[c.virtual()]
	return fmt.Sprintf(template, s.faults, s.kind, op.inside, idle, strings.TrimPrefix(s.setup, "; "), op.outside), nil
}
