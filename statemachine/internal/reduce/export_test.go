package reduce

import "example.com/threadlife/statemachine/internal/flat"

// Defects are ways to make a reduction unsound.
var Defects = map[string]func(*flat.Machine, *Reduction){
	"a write commutes with a read": func(_ *flat.Machine, r *Reduction) { clear(r.Ample.readers) },
	"a blocked thread stays blocked": func(m *flat.Machine, r *Reduction) {
		for _, n := range m.Nodes {
			r.Ample.threats[n.ID][0].Store(new(r.Ample.leadingTo(n, nil)))
		}
	},
	"every local is dead": func(m *flat.Machine, _ *Reduction) {
		for _, v := range m.Cells {
			for _, n := range m.Nodes {
				if v.Role == flat.Local {
					m.Dead[n.ID] = append(m.Dead[n.ID], v)
				}
			}
		}
	},
	"actors of one size are twins": func(m *flat.Machine, r *Reduction) {
		a, b := m.Process("a"), m.Process("b")
		r.Symmetry = Symmetry{{{[]*flat.Process{a}, a.Chunks}, {[]*flat.Process{b}, b.Chunks}}}
	},
}
