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
	Intro       string             `json:"intro"`
	Goal        string             `json:"goal"`
	Explanation string             `json:"explanation"`
	AtStake     spec.InvariantName `json:"atStake"`
	Promise     string             `json:"promise"`
	Board       *board.Board       `json:"board"`
	Solution    []int              `json:"solution"`
	Sequel      *sequel            `json:"sequel,omitempty"`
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
	return writePage(w, "threadlife: be the scheduler", withPlayer("learn.css", "retry.js", "learn.js"), course)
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
	b, solution, err := solve(p.Setup, p.Claim)
	switch {
	case err != nil:
		return part{}, err
	case len(solution) == 0:
		return part{}, errors.New("there is nothing to win")
	case atStake < 0:
		return part{}, fmt.Errorf("%q names no invariant", p.AtStake)
	}
	built := part{p.Intro, p.Goal, p.Explanation, p.AtStake, invariants[atStake].Doc, b, b.Route(solution), nil}
	if p.Sequel == nil {
		return built, nil
	}
	if b, _, err = solve(p.Sequel.Setup, p.Claim); err != nil {
		return part{}, err
	}
	if b.ToGo[0] >= 0 {
		return part{}, errors.New("the goal can be met in the sequel too")
	}
	built.Sequel = &sequel{p.Sequel.Name, p.Sequel.Why, b}
	return built, nil
}

func solve(s lessons.Setup, claim string) (*board.Board, []sm.Turn, error) {
	m, err := s.Compile(claim)
	if err != nil {
		return nil, nil, err
	}
	b := board.Whole(m, maxLessonStates)
	if b == nil {
		return nil, nil, fmt.Errorf("it has more than %d states", maxLessonStates)
	}
	return b, b.Solve(), nil
}
