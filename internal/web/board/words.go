package board

import (
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// position says where a thread stands, in words for a student.
func position(m *sm.Machine, s sm.State, thread string) sm.Position {
	p := m.Position(s, thread)
	p.Doc, p.WaitsFor = explain(p), waitsFor(m, s, thread, p)
	return p
}

// explain tells the read of count = count + 1 from its write, which are one step by name.
func explain(p sm.Position) string {
	switch st := p.Statement; {
	case p.Step != spec.StepAssign || st == nil:
	case !spec.IsTemporary(st.Dest):
		return "Write " + st.Dest + "."
	case st.Expr != nil && st.Expr.Op == spec.Name && !spec.IsTemporary(st.Expr.Name):
		return "Read " + st.Expr.Name + "."
	}
	return p.Doc
}
