package statemachine

// Defects are ways to make a reduced machine unsound.
var Defects = map[string]func(*Machine){
	"a write commutes with a read": func(m *Machine) { clear(m.ample.readers) },
	"a blocked thread stays blocked": func(m *Machine) {
		for _, n := range m.nodes {
			m.ample.threats[n.id][0].Store(new(m.ample.leadingTo(n, nil)))
		}
	},
	"every local is dead": func(m *Machine) {
		for _, v := range m.variables {
			for _, n := range m.nodes {
				if v.role == localRole {
					m.dead[n.id] = append(m.dead[n.id], v)
				}
			}
		}
	},
	"actors of one size are twins": func(m *Machine) {
		a, b := m.process("a"), m.process("b")
		m.symmetry = []class{{{[]*process{a}, m.chunks[a.entity]}, {[]*process{b}, m.chunks[b.entity]}}}
	},
}
