package flat

import (
	"slices"

	"example.com/threadlife/spec"
)

// Cell is one variable of a machine's state.
type Cell struct {
	Name string
	// ID is its place among the machine's cells.
	ID   int
	Role Role
	// Owner is the thread that the cell belongs to, or nil.
	Owner *Process
	// Domain has every value that the cell can take, the initial one first. A state stores the index.
	Domain []spec.Value
	// A Bounded cell holds a number from Min to Max.
	Bounded  bool
	Min, Max int
	Place

	// span and bytes, which marks its numbers from 0 to 255, spare searching the domain.
	span   span
	bytes  [4]uint64
	asTerm Term
}

// Role says what a [Cell] stands for.
type Role int

// The roles.
const (
	Field Role = iota
	// A Lock says only whether it is held. Who holds it is part of that thread's position, so no cell
	// tells two identical threads apart.
	Lock
	Variable // of the program's own
	Local
)

// NewCell makes a cell that so far has one value.
func NewCell(name string, role Role, owner *Process, initial spec.Value) *Cell {
	v := &Cell{Name: name, Role: role, Owner: owner}
	v.asTerm = Term{Op: spec.Name, Cell: v}
	v.Begin(initial)
	return v
}

// Begin makes a value the cell's initial and only one.
func (v *Cell) Begin(initial spec.Value) {
	n, number := initial.Int()
	v.Domain, v.span, v.bytes = nil, span{n, n, number}, [4]uint64{}
	v.add(initial)
}

// Widen adds a value to the domain, unless it lies outside the cell's range.
func (v *Cell) Widen(value spec.Value) {
	switch n, number := value.Int(); {
	case v.Bounded && (!number || n < v.Min || n > v.Max):
	case number && 0 <= n && n <= maxByte:
		if v.bytes[n/64]>>(n%64)&1 == 0 {
			v.add(value)
		}
	case !slices.Contains(v.Domain, value):
		v.add(value)
	}
}

func (v *Cell) add(value spec.Value) {
	n, number := value.Int()
	if number && 0 <= n && n <= maxByte {
		v.bytes[n/64] |= 1 << (n % 64)
	}
	v.Domain, v.span = append(v.Domain, value), v.span.and(span{n, n, number})
}

// Span is the least and the greatest of the cell's values. What is no number counts as 0.
func (v *Cell) Span() (low, high int) { return v.span.low, v.span.high }

// Place is a run of bits in a state.
type Place struct {
	Word, Shift uint8
	Mask        uint64
}

// Get reads the bits.
func (b Place) Get(s State) int { return int(s[b.Word] >> (b.Shift & 63) & b.Mask) }

// Fill sets all the bits.
func (b Place) Fill(s State) { s[b.Word] |= b.Mask << b.Shift }

// Set writes the bits.
func (b Place) Set(s State, n int) {
	s[b.Word] = s[b.Word]&^(b.Mask<<b.Shift) | uint64(n)<<b.Shift
}
