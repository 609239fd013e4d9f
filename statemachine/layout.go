package statemachine

import (
	"cmp"
	"math/bits"
	"slices"
)

const maxWords = 32

// layOut gives each cell its bits. A process's cells lie side by side, in chunks of at most a
// word, so that symmetry can exchange two processes with a few shifts.
func (m *Machine) layOut() {
	type chunk struct {
		owner *entity
		width int
		cells []*place
	}
	var chunks []*chunk
	add := func(owner *entity, b *place, values int) {
		width := bits.Len(uint(values - 1))
		if width == 0 {
			return
		}
		if last := len(chunks) - 1; owner == nil || last < 0 || chunks[last].owner != owner || chunks[last].width+width > 64 {
			chunks = append(chunks, &chunk{owner: owner})
		}
		c := chunks[len(chunks)-1]
		*b = place{shift: uint8(c.width), mask: 1<<width - 1}
		c.width, c.cells = c.width+width, append(c.cells, b)
	}
	for _, p := range m.processes {
		add(p.entity, &p.pc, len(p.nodes))
		for _, v := range m.cellsOf(p.entity) {
			add(p.entity, &v.place, len(v.domain))
		}
	}
	for _, v := range m.cellsOf(nil) {
		add(nil, &v.place, len(v.domain))
	}

	used := []int{0}
	widestFirst := slices.SortedStableFunc(slices.Values(chunks), func(a, b *chunk) int { return cmp.Compare(b.width, a.width) })
	for _, c := range widestFirst {
		word := slices.IndexFunc(used, func(n int) bool { return n+c.width <= 64 })
		if word < 0 {
			word, used = len(used), append(used, 0)
		}
		for _, b := range c.cells {
			b.word, b.shift = uint8(word), b.shift+uint8(used[word])
		}
		used[word] += c.width
	}
	if m.words = len(used); m.words > maxWords {
		refuse("a state needs more than %d bits", 64*maxWords)
	}
	m.chunks = map[*entity][]place{}
	for _, c := range chunks {
		m.chunks[c.owner] = append(m.chunks[c.owner], place{c.cells[0].word, c.cells[0].shift, 1<<c.width - 1})
	}
}

// cellsOf lists the cells of one owner that can change.
func (m *Machine) cellsOf(owner *entity) []*variable {
	return slices.DeleteFunc(slices.Clone(m.variables), func(v *variable) bool { return v.owner != owner || len(v.domain) == 1 })
}
