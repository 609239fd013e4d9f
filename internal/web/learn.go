package web

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/internal/web/lessons"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const maxLessonStates = 20_000

type lesson struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Question string `json:"question"`
	Parts    []part `json:"parts"`
}

type part struct {
	Intro    string             `json:"intro"`
	Goal     string             `json:"goal"`
	Plot     lessons.Plot       `json:"plot"`
	AtStake  spec.InvariantName `json:"atStake"`
	Promise  string             `json:"promise"`
	Board    *board.Board       `json:"board"`
	Solution []int              `json:"solution"`
	Sequel   *sequel            `json:"sequel,omitempty"`
}

type sequel struct {
	Name  string       `json:"name"`
	Why   string       `json:"why"`
	Board *board.Board `json:"board"`
}

// Learn writes the course.
func Learn(w io.Writer) error {
	course, err := buildCourse()
	if err != nil {
		return err
	}
	return writePage(w, "threadlife: be the scheduler", withPlayer("learn.css", "clicks.js", "progress.js", "retry.js", "learn.js"), course)
}

func buildCourse() (course []lesson, _ error) {
	for _, l := range lessons.All() {
		built := lesson{ID: l.ID, Title: l.Title, Question: l.Question}
		for i, p := range l.Parts {
			part, err := buildPart(p)
			if err != nil {
				return nil, fmt.Errorf("lesson %s, part %d: %w", l.ID, i+1, err)
			}
			built.Parts = append(built.Parts, part)
		}
		course = append(course, built)
	}
	return course, nil
}

func buildPart(p lessons.Part) (part, error) {
	invariants := spec.Invariants()
	atStake := slices.IndexFunc(invariants, func(inv spec.Invariant) bool { return inv.Name == p.AtStake })
	if atStake < 0 {
		return part{}, fmt.Errorf("%q names no invariant", p.AtStake)
	}
	m, b, err := layOut(p.Setup, p.Claim)
	if err != nil {
		return part{}, err
	}
	solution := b.Solve()
	if len(solution) == 0 {
		return part{}, errors.New("there is nothing to win")
	}
	built := part{Intro: p.Intro, Goal: p.Goal, AtStake: p.AtStake, Promise: invariants[atStake].Doc, Board: b, Solution: b.Route(solution)}
	if built.Plot, err = p.Explanation.Plot(m, b); err != nil || p.Sequel == nil {
		return built, err
	}
	built.Sequel, err = buildSequel(p.Sequel, p.Claim)
	return built, err
}

func buildSequel(s *lessons.Sequel, claim string) (*sequel, error) {
	m, b, err := layOut(s.Setup, claim)
	if err != nil {
		return nil, err
	}
	if b.Solve(); b.ToGo[0] >= 0 {
		return nil, errors.New("the goal can be met in the sequel too")
	}
	why, err := s.Why.Always(m, b)
	if err != nil {
		return nil, fmt.Errorf("in the sequel: %w", err)
	}
	return &sequel{s.Name, why, b}, nil
}

func layOut(s lessons.Setup, claim string) (*sm.Machine, *board.Board, error) {
	m, err := s.Compile(claim)
	if err != nil {
		return nil, nil, err
	}
	b := board.Whole(m, maxLessonStates)
	if b == nil {
		return nil, nil, fmt.Errorf("it has more than %d states", maxLessonStates)
	}
	return m, b, nil
}
