package machine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
)

// store has all that states share. It only grows.
type store struct {
	// objects has each by its id, and known by its bytes.
	objects []*object
	known   map[string]*object

	slots    []slot
	families map[origin][]ref
	// statics has the slot of each class's static fields, by its ID. They are the first slots.
	statics     []ref
	staticSlots ref
	// threads has the slots that are for threads, in an order that does not depend on which run was first.
	threads []ref

	constants  []*object
	constantOf map[constantKey]ref
	texts      []syntax.Text
	textOf     map[syntax.Text]int64
	// prints is a tree, in which a node stands for all that a run has printed.
	prints  []printed
	printOf map[printed]int32
}

// origin is the thread and the instruction that make an object.
type origin struct {
	thread     ref
	method, pc int32
}

type slot struct {
	// thread is the bit of a thread's slot, and lineage is what such slots are ordered by.
	thread  int
	lineage string
}

type constantKey struct {
	class *code.Class
	n     int64
}

type printed struct {
	before, count int32
	text          int64
}

func newStore(program *code.Program) store {
	s := store{
		objects: []*object{nil}, known: map[string]*object{}, slots: []slot{{}}, families: map[origin][]ref{},
		statics: make([]ref, len(program.Classes)), constants: []*object{nil}, constantOf: map[constantKey]ref{},
		textOf: map[syntax.Text]int64{}, prints: []printed{{}}, printOf: map[printed]int32{},
	}
	for _, c := range program.Classes {
		if c.Statics != nil || c.Initializer != nil {
			s.statics[c.ID], s.slots = ref(len(s.slots)), append(s.slots, slot{})
		}
	}
	s.staticSlots = ref(len(s.slots))
	return s
}

// newSlot adds one to a family.
func (s *store) newSlot(o origin, isThread bool) ref {
	r := ref(len(s.slots))
	s.slots = append(s.slots, slot{})
	if isThread {
		s.slots[r] = slot{len(s.threads), fmt.Sprintf("%s/%08d.%08d.%03d", s.slots[o.thread].lineage, o.method, o.pc, len(s.families[o]))}
		s.threads = append(s.threads, r)
		slices.SortFunc(s.threads, func(a, b ref) int { return strings.Compare(s.slots[a].lineage, s.slots[b].lineage) })
	}
	s.families[o] = append(s.families[o], r)
	return r
}

// constant is the one object of a class that holds a number: a literal string, a small box or a Class.
func (s *store) constant(class *code.Class, n int64) value {
	key := constantKey{class, n}
	r, known := s.constantOf[key]
	if !known {
		r = ref(-len(s.constants))
		s.constantOf[key], s.constants = r, append(s.constants, &object{class: class, fields: []value{{n: n}}})
	}
	return value{ref: r}
}

func (s *store) textID(text syntax.Text) int64 {
	id, known := s.textOf[text]
	if !known {
		id = int64(len(s.texts))
		s.textOf[text], s.texts = id, append(s.texts, text)
	}
	return id
}

func (s *store) afterPrinting(before int32, text int64) int32 {
	p := printed{before, s.prints[before].count + 1, text}
	if s.printOf[p] == 0 {
		s.printOf[p], s.prints = int32(len(s.prints)), append(s.prints, p)
	}
	return s.printOf[p]
}

func (s *store) output(node int32) string {
	var pieces []string
	for ; node != 0; node = s.prints[node].before {
		pieces = append(pieces, string(s.texts[s.prints[node].text]))
	}
	slices.Reverse(pieces)
	return syntax.Text(strings.Join(pieces, "")).String()
}
