package web

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/web/lessons"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

var builtCourse = sync.OnceValues(buildCourse)

func course(t *testing.T) []lesson {
	t.Helper()
	course, err := builtCourse()
	if err != nil {
		t.Fatal(err)
	}
	return course
}

func compile(t *testing.T, s lessons.Setup, claim string) *sm.Machine {
	t.Helper()
	m, err := s.Compile(claim)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The judge here is the search, which shares no code with the boards' solver.
func TestShowMeWinsAndIsShortest(t *testing.T) {
	built := course(t)
	for i, l := range lessons.All() {
		for j, p := range l.Parts {
			t.Run(fmt.Sprint(l.ID, "/", j+1), func(t *testing.T) {
				var turns []sm.Turn
				for _, move := range built[i].Parts[j].Solution {
					turns = append(turns, built[i].Parts[j].Board.Moves[move].Turn)
				}
				m := compile(t, p.Setup, p.Claim)
				if !wins(t, m, turns) || wins(t, m, turns[:len(turns)-1]) {
					t.Errorf("the last step of %v should win", turns)
				}
				found := search.Explore(t.Context(), m, search.Options{NoReduce: true}).Claims[0]
				if found.Verdict != spec.Pass || len(found.Trace.Steps) != len(turns) {
					t.Errorf("show me has %d steps, but the search says %+v", len(turns), found.Trace)
				}
				if p.Sequel == nil {
					return
				}
				found = search.Explore(t.Context(), compile(t, p.Sequel.Setup, p.Claim), search.Options{}).Claims[0]
				if found.Verdict != spec.Fail {
					t.Errorf("the search should rule the goal out in the sequel, but its verdict is %s", found.Verdict)
				}
			})
		}
	}
}

func wins(t *testing.T, m *sm.Machine, turns []sm.Turn) bool {
	t.Helper()
	moves, err := m.Follow(turns)
	if err != nil {
		t.Fatal(err)
	}
	last, goal := moves[len(moves)-1], m.Claims()[0]
	if goal.Kind == spec.Violates {
		return slices.Contains(append(last.Breaks, m.Broken(last.Next)...), goal.Invariant)
	}
	return m.Decides(0, last.Next) && (goal.Kind == spec.Reachable || m.Fate(last.Next) != sm.Running)
}

func TestABadLessonIsRefused(t *testing.T) {
	const scenario = "thread t { }\nactor a { r = t.start() }"
	setup := lessons.Setup{Scenario: scenario, VM: spec.HotSpot21}
	for want, p := range map[string]lessons.Part{
		"nothing to win":     {Setup: setup, Claim: "reachable t.runs == 2", AtStake: spec.Progress},
		"names no invariant": {Setup: setup, Claim: "reachable r == ok", AtStake: "tidiness"},
		"in the sequel too":  {Setup: setup, Claim: "reachable r == ok", AtStake: spec.Progress, Sequel: &lessons.Sequel{Setup: setup}},
	} {
		if _, err := buildPart(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLessonsHaveTheirWords(t *testing.T) {
	balanced := regexp.MustCompile(`^([^][]|\[[^][]+\])+$`)
	seen := map[string]bool{}
	for _, l := range lessons.All() {
		if seen[l.ID] {
			t.Errorf("two lessons are %s", l.ID)
		}
		seen[l.ID] = true
		texts := []string{l.Title, l.Question}
		for _, p := range l.Parts {
			tellings := slices.Concat(p.Explanation...)
			if !slices.ContainsFunc(tellings, func(t lessons.Telling) bool { return len(t.Facts) > 0 }) {
				t.Errorf("%s has an explanation with no facts", l.ID)
			}
			if texts = append(texts, p.Intro, p.Goal); p.Sequel != nil {
				texts, tellings = append(texts, p.Sequel.Name), append(tellings, p.Sequel.Why...)
			} else if len(p.Mutations) > 0 {
				t.Errorf("%s has a mutant, and no sequel on the real protocol", l.ID)
			}
			for _, telling := range tellings {
				texts = append(texts, telling.Text)
			}
		}
		for _, text := range texts {
			if !balanced.MatchString(text) {
				t.Errorf("%s: %q is empty, or its brackets do not pair", l.ID, text)
			}
		}
	}
}

func TestTheCourseIsOneSmallFile(t *testing.T) {
	var page, again bytes.Buffer
	if err := errors.Join(Learn(&page), Learn(&again)); err != nil {
		t.Fatal(err)
	}
	if page.Len() > 1<<20 || !bytes.Equal(page.Bytes(), again.Bytes()) {
		t.Errorf("the page should be the same every time, and under a megabyte: it has %d bytes, then %d", page.Len(), again.Len())
	}
	if outside := regexp.MustCompile(`https?://|\ssrc=|<link|@import|url\(`).Find(page.Bytes()); outside != nil {
		t.Errorf("the page refers to something outside itself: %s", outside)
	}
}
