package board

import (
	"errors"
	"fmt"
	"slices"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const (
	// maxJavaSteps bounds a failing run that a page can play, and sampleSteps one that is only an example.
	maxJavaSteps = 3000
	sampleSteps  = 600
	// maxShortened bounds the work that is spent on making a livelock short enough.
	maxShortened = 200_000
)

// ErrTooLong is the error for a run of more steps than a page can play.
var ErrTooLong = errors.New("the run is too long to play")

// Java is some runs of a Java program. They form a tree, since the names in a state depend on the way to it.
type Java struct {
	Tables
	program *java.Program
	lines   []string
	options java.Options
	machine *machine.Machine

	nodes    []javaNode
	children map[branch]int
	fields   index[fieldKey]
}

type javaNode struct {
	branch
	// move is the number of the one that leads here.
	move  int
	lines map[int]lineSoFar
	// columns has the index in Threads for each thread that has been started, by its number.
	columns map[int]int
	printed string
}

type branch struct {
	parent int
	turn   turn
}

// NewJava makes a board that has only the start of a program.
func NewJava(p *java.Program, protocol *sm.Protocol, options java.Options) (*Java, error) {
	m, err := p.Slow(protocol, options.Machine)
	if err != nil {
		return nil, err
	}
	j := &Java{Tables: newTables(protocol), program: p, lines: p.Lines(), options: options, machine: m, children: map[branch]int{}, fields: index[fieldKey]{}}
	t := j.trailFrom(0)
	j.describe(t).addState(javaNode{}, &t.last)
	return j, nil
}

// Follow adds a failing run. It returns its route, and how many of the last moves repeat for ever.
func (j *Java) Follow(s *java.Schedule) (route []int, cycle int, _ error) {
	if len(s.Steps)+len(s.Cycle) > maxJavaSteps {
		return nil, 0, ErrTooLong
	}
	steps, round, err := s.SlowMoves()
	if err != nil {
		return nil, 0, err
	}
	if length := len(steps) + len(round); length > maxJavaSteps && length < maxShortened && round != nil {
		steps, round = java.WithoutRepeats(j.machine, steps, round)
	}
	if len(steps)+len(round) > maxJavaSteps {
		return nil, 0, ErrTooLong
	}
	t := j.trailFrom(0)
	for _, move := range slices.Concat(steps, round) {
		if t.last.result.Breaks == s.Invariant {
			break // the search's last move went on beyond the failure
		}
		if !t.follow(move) {
			return nil, 0, fmt.Errorf("at step %d: %w", len(t.frames)+1, machine.ErrImpossible)
		}
	}
	// A deadlock is seen only once the threads that are done have exited, and the others have come up to their waits.
	for hangs := s.Invariant == spec.Progress && round == nil; hangs && len(t.frames) < 2*maxJavaSteps; {
		hangs = t.takeAny()
	}
	if breaks := t.last.result.Breaks; round == nil && breaks != s.Invariant && (s.Invariant != spec.Progress || t.last.fate != deadlocked) {
		return nil, 0, fmt.Errorf("%s does not break at its end: %w", s.Invariant, machine.ErrImpossible)
	}
	return j.add(t), len(round), nil
}

// takeAny moves some thread, and one that has left the source if it can.
func (t *trail) takeAny() bool {
	move := func(s machine.Standing) bool { return t.takeUsual(s.Thread.Number, true) }
	return slices.ContainsFunc(t.last.standings, func(s machine.Standing) bool { return s.Line() == 0 && move(s) }) || slices.ContainsFunc(t.last.standings, move)
}

// Sample adds a run in which the threads take turns, a line each, and returns its route.
func (j *Java) Sample() []int {
	t := j.trailFrom(0)
	for before := -1; before < len(t.frames) && len(t.frames) < sampleSteps; {
		before = len(t.frames)
		for _, s := range t.last.standings {
			if t.takeUsual(s.Thread.Number, true) {
				t.finishLine(s.Thread.Number, t.last.endsLine)
			}
		}
	}
	return j.add(t)
}

// Open adds every move of a state, each with the rest of its line.
func (j *Java) Open(state int) {
	start := j.trailFrom(state)
	for _, s := range start.last.standings {
		thread := s.Thread.Number
		ways := start.ways(thread)
		for way := range ways {
			t := start.fork()
			t.take(thread, ways, way)
			t.finishLine(thread, t.last.endsLine)
			j.add(t)
		}
	}
	j.Opened = append(j.Opened, state)
}

// add puts the frames of a trail on the board, apart from those that it has already.
func (j *Java) add(t *trail) []int {
	route, at, words := []int{}, t.from, j.describe(t)
	for i := range t.frames {
		f := &t.frames[i]
		way := branch{at, f.turn}
		to, known := j.children[way]
		if !known {
			to = len(j.nodes)
			j.children[way] = to
			words.addState(javaNode{branch: way, move: j.addEdge(at, words.move(at, f), to)}, f)
		}
		at, route = to, append(route, j.nodes[to].move)
	}
	return route
}
