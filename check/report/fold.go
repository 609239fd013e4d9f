package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/threadlife/check/internal/final"
	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/lanes"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// mayFold reports whether a machine's steps are those of a real VM. A user who has changed them wants to see every one.
func mayFold(m *sm.Machine) bool { return ir.FormOf(m.Protocol()).IsRealVM() }

// named lists the registers and variables of a claim, or nil if it also asks the VM.
func named(c spec.Claim) (names []string) {
	asksVM := false
	c.Expr.Walk(func(e *spec.Expr) {
		if asksVM = asksVM || e.Op == spec.Query || e.Op == spec.Function || strings.Contains(e.Name, "."); e.Op == spec.Name {
			names = set.Add(names, e.Name)
		}
	})
	if asksVM {
		return nil
	}
	return names
}

// settled cuts a run after the last move that changes what a claim speaks of.
func settled(m *sm.Machine, c spec.Claim, moves []sm.Move) []sm.Move {
	names := named(c)
	values := func(s sm.State) []sm.Cell {
		return slices.DeleteFunc(m.Cells(s), func(cell sm.Cell) bool { return !slices.Contains(names, cell.Name) })
	}
	for end := len(moves); end > 0 && names != nil; end-- {
		_, written := accesses(m.Position(final.State(m, moves[:end-1]), moves[end-1].Actor))
		if slices.Contains(names, written) || !slices.Equal(values(final.State(m, moves[:end-1])), values(moves[end-1].Next)) {
			return moves[:end]
		}
	}
	return moves
}

// foldClaim writes the run behind a claim by its statements, and reports whether it could.
func foldClaim(w io.Writer, m *sm.Machine, heading string, c spec.Claim, given []sm.Move) bool {
	if !mayFold(m) || named(c) == nil {
		return false
	}
	index := slices.IndexFunc(m.Claims(), func(other spec.Claim) bool { return other.Text == c.Text })
	ended := final.HasOutcome(m, final.State(m, given))
	moves, found := coarsen(m, given, func(s sm.State) bool { return m.Decides(index, s) && (!ended || final.HasOutcome(m, s)) })
	if found {
		writeFolded(w, m, heading, statementRows(m, m.Initial(), settled(m, c, moves)))
	}
	return found
}

// foldHang does the same for a deadlock or a livelock.
func foldHang(w io.Writer, m *sm.Machine, heading string, trace search.Trace) bool {
	if !mayFold(m) {
		return false
	}
	given, _ := m.Follow(slices.Concat(trace.Steps, trace.Cycle)) // the search has made these moves
	cycle, end := given[len(trace.Steps):], final.State(m, given)
	if slices.ContainsFunc(final.Unfinished(m, end), func(t *spec.Thread) bool { return m.Position(end, t.Name).Statement == nil }) {
		return false
	}
	entry := func(s sm.State) int {
		return slices.IndexFunc(cycle, func(move sm.Move) bool { return slices.Equal(move.Next, s) })
	}
	stuck := standings(m, end, cycle)
	moves, found := coarsen(m, given, func(s sm.State) bool {
		return entry(s) >= 0 || len(cycle) == 0 && m.Fate(s) == sm.Deadlocked && standings(m, s, nil) == stuck
	})
	if !found {
		return false
	}
	rows := statementRows(m, m.Initial(), moves)
	end = final.State(m, moves)
	// The heading says where each thread is stuck, so that needs no row.
	for _, t := range final.Unfinished(m, end) {
		last := len(rows) - 1
		for last >= 0 && rows[last].Thread != t.Name {
			last--
		}
		if at := m.Position(end, t.Name); last >= 0 && at.WaitsFor != "" && at.Statement != nil && rows[last].Text == at.Statement.Text && rows[last].Notes == nil {
			rows = slices.Delete(rows, last, last+1)
		}
	}
	if len(cycle) > 0 {
		round := slices.Concat(cycle[entry(end)+1:], cycle[:entry(end)+1])
		rows = slices.Concat(rows, []lanes.Row{{Text: "the rest repeats for ever"}}, statementRows(m, end, round))
	}
	writeFolded(w, m, heading+": "+stuck+".", rows)
	return true
}

// standings says where each thread of a hang is.
func standings(m *sm.Machine, s sm.State, cycle []sm.Move) string {
	return strings.Join(set.Names(final.Unfinished(m, s), func(t *spec.Thread) string {
		at := m.Position(s, t.Name)
		if at.Statement == nil {
			return t.Name + " " + at.String()
		}
		place := fmt.Sprintf("%s:%d", filepath.Base(m.Scenario().File), at.Statement.Line)
		switch monitor, holder, locked := strings.Cut(at.WaitsFor, ".monitor, "); {
		case slices.ContainsFunc(cycle, func(move sm.Move) bool { return move.Actor == t.Name }):
			return fmt.Sprintf("%s goes round a loop for ever, %s", t.Name, place)
		case locked:
			return fmt.Sprintf("%s waits for %s, %s, %s", t.Name, monitor, holder, place)
		}
		return fmt.Sprintf("%s is in %s, %s", t.Name, at.Statement.Text, place)
	}), "; ")
}

func writeFolded(w io.Writer, m *sm.Machine, heading string, rows []lanes.Row) {
	fmt.Fprintln(w)
	if Paragraph(w, "", heading); len(rows) > 0 {
		lanes.Write(w, set.Names(m.Scenario().Threads, func(t *spec.Thread) string { return t.Name }), rows)
	}
}

// statementRows has a row for each stretch that a thread spends in one statement.
func statementRows(m *sm.Machine, state sm.State, moves []sm.Move) (rows []lanes.Row) {
	for _, move := range moves {
		at := m.Position(state, move.Actor)
		if notes := statementNotes(m, state, move); at.Statement != nil && at.Operation != "poll" && (at.Operation != "contend" || notes != nil) {
			row := lanes.Row{Thread: move.Actor, Line: at.Statement.Line, Text: at.Statement.Text}
			if last := len(rows) - 1; last < 0 || rows[last].Thread != row.Thread || rows[last].Line != row.Line || rows[last].Text != row.Text {
				rows = append(rows, row)
			}
			rows[len(rows)-1].Notes = append(rows[len(rows)-1].Notes, notes...)
		}
		if state = move.Next; m.Position(state, move.Actor).Step == "" && m.Scenario().Thread(move.Actor).Kind != spec.Actor {
			rows = append(rows, lanes.Row{Thread: move.Actor, Text: "(ends)"})
		}
	}
	return rows
}

// statementNotes keeps of a move's changes those that the scenario itself could name.
func statementNotes(m *sm.Machine, state sm.State, move sm.Move) (notes []string) {
	s, at := m.Scenario(), m.Position(state, move.Actor)
	locks, fields := changes(m, state, move)
	for _, lock := range locks {
		if name, isMonitor := strings.CutSuffix(lock[1:], ".monitor"); isMonitor && at.Statement != nil && at.Statement.Kind == spec.Synchronized {
			notes = append(notes, map[byte]string{'+': "locks ", '-': "unlocks "}[lock[0]]+name)
		}
	}
	for _, field := range fields {
		name, _, _ := strings.Cut(strings.TrimPrefix(field, "reads "), "=")
		if strings.HasPrefix(field, "gives ") || slices.Contains(s.Registers, name) ||
			slices.ContainsFunc(s.Variables, func(v spec.Variable) bool { return v.Name == name }) {
			notes = append(notes, field)
		}
	}
	if move.Choice == "timeout" || move.Choice == "fault" || move.Choice == "stopped" {
		notes = append(notes, string(move.Choice))
	}
	return notes
}
