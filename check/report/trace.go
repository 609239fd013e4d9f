package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/layout"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const (
	gutter     = 6  // the step's number and the window's bar
	lanesWidth = 64 // all the threads' columns together; the VM function has the rest
)

// Trace writes a run with a column for each thread that moves. Under each step stand the fields
// that it changed. A bar marks the steps during which the protocol's first window is open.
func Trace(w io.Writer, m *sm.Machine, trace search.Trace) {
	moves, err := m.Follow(slices.Concat(trace.Steps, trace.Cycle))
	t := newTimeline(w, m, moves)
	for i, move := range moves {
		if i == len(trace.Steps) {
			t.note("the steps below repeat for ever")
		}
		t.step(i+1, move)
	}
	if len(moves) == 0 {
		t.note("no step is taken")
	}
	if err != nil {
		Paragraph(w, "  ", err.Error())
	}
	for _, thread := range m.Scenario().Threads {
		if p := m.Position(t.state, thread.Name); p.WaitsFor != "" && m.Fate(t.state) != sm.Exited {
			Paragraph(w, "  ", thread.Name+" "+p.String()+".")
		}
	}
}

// timeline writes one run, a step at a time.
type timeline struct {
	w         io.Writer
	m         *sm.Machine
	lanes     []string
	laneWidth int
	state     sm.State
	statement map[string]*spec.Statement
	windows   func(sm.State) []sm.OpenWindow
	open      []sm.OpenWindow
}

func newTimeline(w io.Writer, m *sm.Machine, moves []sm.Move) *timeline {
	t := &timeline{w: w, m: m, state: m.Initial(), statement: map[string]*spec.Statement{}, windows: m.OpenWindows()}
	for _, thread := range m.Scenario().Threads {
		if slices.ContainsFunc(moves, func(move sm.Move) bool { return move.Actor == thread.Name }) {
			t.lanes = append(t.lanes, thread.Name)
		}
	}
	t.laneWidth = max(8, lanesWidth/max(1, len(t.lanes)))
	heading := strings.Repeat(" ", gutter)
	for _, name := range t.lanes {
		heading += layout.Pad("│ "+name+" ", t.laneWidth)
	}
	fmt.Fprintln(w, heading+"VM function")
	fmt.Fprintln(w, strings.Repeat("─", gutter)+strings.Repeat("┼"+strings.Repeat("─", t.laneWidth-1), len(t.lanes))+
		strings.Repeat("─", layout.PageWidth-gutter-lanesWidth))
	return t
}

func (t *timeline) step(number int, move sm.Move) {
	lane, at := slices.Index(t.lanes, move.Actor), t.m.Position(t.state, move.Actor)
	if last := t.statement[move.Actor]; at.Statement != nil && (last == nil || last.Text != at.Statement.Text || last.Line != at.Statement.Line) {
		for _, line := range pack(strings.Fields("» "+at.Statement.Text), " ", layout.PageWidth-t.start(lane)) {
			t.row("", lane, line, "")
		}
	}
	t.statement[move.Actor] = at.Statement

	name := string(move.Step)
	if move.Choice != "" {
		name += " (" + string(move.Choice) + ")"
	}
	locks, fields := changes(t.m, t.state, move)
	lines := pack(append([]string{name}, locks...), "  ", t.laneWidth-2)
	t.row(strconv.Itoa(number), lane, lines[0], at.Function)
	for _, line := range append(lines[1:], pack(fields, "  ", t.laneWidth-4)...) {
		t.row("", lane, "  "+line, "")
	}
	t.state = move.Next
	t.watch()
	for _, broken := range move.Breaks {
		t.note("this step breaks " + string(broken))
	}
}

// changes lists the locks that a move takes and releases, and what else it changes or returns.
func changes(m *sm.Machine, state sm.State, move sm.Move) (locks, fields []string) {
	before, after := m.Position(state, move.Actor), m.Position(move.Next, move.Actor)
	for _, lock := range after.Holds {
		if !slices.Contains(before.Holds, lock) {
			locks = append(locks, "+"+string(lock))
		}
	}
	for _, lock := range before.Holds {
		if !slices.Contains(after.Holds, lock) {
			locks = append(locks, "-"+string(lock))
		}
	}
	old, stored := m.Cells(state), false
	read, written := accesses(before)
	for i, cell := range m.Cells(move.Next) {
		if slices.Contains(read, cell.Name) {
			fields = slices.Insert(fields, 0, "reads "+cell.Name+"="+string(old[i].Value))
		}
		if (cell != old[i] || cell.Name == written) && !slices.Contains(slices.Concat(before.Holds, after.Holds), sm.Lock(cell.Name)) {
			fields = append(fields, cell.Name+"="+string(cell.Value))
			stored = stored || slices.Contains(m.Scenario().Registers, cell.Name)
		}
	}
	for _, r := range move.Returns {
		if r.Result != spec.OK && !stored {
			fields = append(fields, "gives "+string(r.Result))
		}
	}
	return locks, fields
}

// accesses names what a step of the scenario's own code reads and writes. A lost update shows only
// if these are printed even when nothing changes.
func accesses(at sm.Position) (read []string, written string) {
	if at.Step != spec.StepAssign && at.Step != spec.StepTest || at.Statement.Expr == nil {
		return nil, ""
	}
	at.Statement.Expr.Walk(func(e *spec.Expr) { read = append(read, e.Name) })
	return read, at.Statement.Dest
}

func (t *timeline) watch() {
	now := slices.DeleteFunc(t.windows(t.state), func(w sm.OpenWindow) bool { return w.Name != t.m.Protocol().Windows()[0].Name })
	was := t.open
	t.open = now
	for _, w := range was {
		if !slices.Contains(now, w) {
			t.banner("┗", "window closes for "+w.Thread)
		}
	}
	for _, w := range now {
		if !slices.Contains(was, w) {
			t.banner("┏", fmt.Sprintf("window opens for %s: %s disagree", w.Thread, w.Name))
		}
	}
}

func (t *timeline) banner(corner, text string) { fmt.Fprintf(t.w, "    %s━ %s\n", corner, text) }

func (t *timeline) note(text string) { fmt.Fprintf(t.w, "    %s ▶ %s\n", t.bar(), text) }

func (t *timeline) bar() string {
	if len(t.open) > 0 {
		return "┃"
	}
	return " "
}

func (t *timeline) start(lane int) int { return gutter + lane*t.laneWidth + 2 }

// row writes text in a lane, running over the lanes to its right if it must. The function gets a
// row of its own if the two would meet.
func (t *timeline) row(number string, lane int, text, function string) {
	rules := []rune(fmt.Sprintf("%3s %s ", number, t.bar()) + strings.Repeat(layout.Pad("│", t.laneWidth), len(t.lanes)))
	from := min(t.start(lane), max(gutter, layout.PageWidth-layout.Width(text)))
	line := strings.TrimRight(string(rules[:from])+text+" "+string(rules[min(len(rules), from+layout.Width(text)+1):]), " ")
	column := min(len(rules), max(gutter, layout.PageWidth-layout.Width(function)))
	switch {
	case function == "":
		fmt.Fprintln(t.w, line)
	case layout.Width(line) < column:
		fmt.Fprintln(t.w, layout.Pad(line, column)+function)
	default:
		fmt.Fprintln(t.w, line)
		fmt.Fprintln(t.w, "    "+string(rules[4:column])+function)
	}
}
