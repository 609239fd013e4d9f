package compile

import (
	"cmp"
	"math/bits"
	"slices"

	"example.com/threadlife/statemachine/internal/flat"
)

// layOut gives each cell its bits. A process's cells lie side by side, in chunks of at most a
// word, so that symmetry can exchange two processes with a few shifts.
func layOut(m *flat.Machine) {
	type chunk struct {
		owner *flat.Process
		width int
		cells []*flat.Place
	}
	var chunks []*chunk
	add := func(owner *flat.Process, b *flat.Place, values int) {
		width := bits.Len(uint(values - 1))
		if width == 0 {
			return
		}
		if last := len(chunks) - 1; owner == nil || last < 0 || chunks[last].owner != owner || chunks[last].width+width > 64 {
			chunks = append(chunks, &chunk{owner: owner})
		}
		c := chunks[len(chunks)-1]
		*b = flat.Place{Shift: uint8(c.width), Mask: 1<<width - 1}
		c.width, c.cells = c.width+width, append(c.cells, b)
	}
	for _, p := range m.Processes {
		p.Cells = cellsOf(m, p)
		add(p, &p.PC, len(p.Nodes))
		for _, v := range p.Cells {
			add(p, &v.Place, len(v.Domain))
		}
	}
	for _, v := range cellsOf(m, nil) {
		add(nil, &v.Place, len(v.Domain))
	}

	used := []int{0}
	widestFirst := slices.SortedStableFunc(slices.Values(chunks), func(a, b *chunk) int { return cmp.Compare(b.width, a.width) })
	for _, c := range widestFirst {
		word := slices.IndexFunc(used, func(n int) bool { return n+c.width <= 64 })
		if word < 0 {
			word, used = len(used), append(used, 0)
		}
		for _, b := range c.cells {
			b.Word, b.Shift = uint8(word), b.Shift+uint8(used[word])
		}
		used[word] += c.width
	}
	if m.Words = len(used); m.Words > flat.MaxWords {
		flat.Refuse("a state needs more than %d bits", 64*flat.MaxWords)
	}
	for _, c := range chunks {
		if c.owner != nil {
			c.owner.Chunks = append(c.owner.Chunks, flat.Place{Word: c.cells[0].Word, Shift: c.cells[0].Shift, Mask: 1<<c.width - 1})
		}
	}
}

// cellsOf lists the cells of one owner that can change.
func cellsOf(m *flat.Machine, owner *flat.Process) []*flat.Cell {
	return slices.DeleteFunc(slices.Clone(m.Cells), func(v *flat.Cell) bool { return v.Owner != owner || len(v.Domain) == 1 })
}
