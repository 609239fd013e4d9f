package jvm

import (
	"fmt"
	"slices"

	"example.com/threadlife/spec"
)

// maxPoints bounds the search for a better order. Past it, the schedule's own order stands.
const maxPoints = 200_000

// reorder looks among the interleavings of the same steps, with the same results and the same end,
// for one that lets a thread through a gate as seldom as possible while another is loose.
func (p *planner) reorder() {
	type path struct {
		point
		last   *step
		before *path
	}
	seen, end := map[string]bool{}, p.m.Cells(p.end)
	for level := []*path{{point: p.start()}}; len(level) > 0 && len(seen) < maxPoints; {
		var dearer []*path
		for len(level) > 0 && len(seen) < maxPoints {
			at := level[len(level)-1]
			level = level[:len(level)-1]
			key := fmt.Sprint(at.taken) + at.state.Key()
			if seen[key] {
				continue
			}
			seen[key] = true
			if p.done(at.point) && slices.Equal(p.m.Cells(at.state), end) {
				for i := len(p.order) - 1; i >= 0; i, at = i-1, at.before {
					p.order[i] = at.last
				}
				return
			}
			loose := p.loose(at.point)
			for _, thread := range p.latestFirst(at.point) {
				to, ok := p.take(at.point, thread)
				switch s := p.next(at.point, thread); {
				case !ok:
				case loose && (s.gate != "" || s.Choice == spec.Timeout):
					dearer = append(dearer, &path{to, s, at})
				default:
					level = append(level, &path{to, s, at})
				}
			}
		}
		level = dearer
	}
}

// latestFirst orders the threads so that a stack yields first the one that the schedule has first.
func (p *planner) latestFirst(at point) []int {
	threads := make([]int, len(p.steps))
	for i := range threads {
		threads[i] = i
	}
	slices.SortFunc(threads, func(a, b int) int { return p.next(at, b).number - p.next(at, a).number })
	return threads
}
