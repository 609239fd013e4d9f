package ir

import (
	"fmt"
	"slices"

	"example.com/threadlife/spec"
)

// Swap exchanges two lines of one procedure, as a programmer would reorder two statements: every
// path runs the lines that it ran before, so one that skipped either of them still does.
func (p *Protocol) Swap(a, b spec.StepName) error {
	return p.Edit(a, func(proc *Procedure, i int) error {
		j, err := proc.Sibling(i, b)
		if err != nil {
			return err
		}
		i, j = min(i, j), max(i, j)
		second, before := proc.Lines[j].Name, j-i-1
		proc.exchange(i, i+1, j+1)
		*proc = *proc.With(proc.Lines)
		if j = index(proc.Lines, second); slices.ContainsFunc(proc.Lines[j-before:j], func(l Line) bool { return l.Kind != Label }) {
			proc.exchange(j-before, j, j+1)
		}
		return nil
	})
}

// Move puts a line so far past another of its procedure: 0 is before it, and 1 after it. As with
// [Protocol.Swap], a path that skipped the line still does.
func (p *Protocol) Move(step, anchor spec.StepName, offset int) error {
	return p.Edit(step, func(proc *Procedure, i int) error {
		j, err := proc.Sibling(i, anchor)
		if to := j + offset; err == nil && to > i+1 {
			proc.exchange(i, i+1, to)
		} else if err == nil && to < i {
			proc.exchange(to, i, i+1)
		}
		return err
	})
}

// exchange makes the lines from mid to end run before those from start to mid. A goto that enters
// them part of the way through notes in a local where to go on once the later lines have run.
func (p *Procedure) exchange(start, mid, end int) {
	serial := 1
	for p.Place(spec.StepName(fmt.Sprint(p.Name, ".moved", serial))) >= 0 || p.Place(spec.StepName(fmt.Sprint(p.Name, ".past", serial))) >= 0 {
		serial++
	}
	via := fmt.Sprint("via", serial)
	top, bottom := spec.StepName(fmt.Sprint(p.Name, ".moved", serial)), spec.StepName(fmt.Sprint(p.Name, ".past", serial))
	note := func(value spec.Value) Action { return Action{Name: via, Value: Parse(spec.Formula(value))} }
	var detours []Line
	numbers := map[spec.StepName]spec.Value{}
	detour := func(first, then spec.StepName) []Action {
		if numbers[then] == "" {
			numbers[then] = spec.Int(len(detours))
			detours = append(detours, SilentLine(Parse(spec.Formula(via+" == "+string(numbers[then]))), note(spec.None), Jump(then)))
		}
		return []Action{note(numbers[then]), Jump(first)}
	}
	old := p.With(slices.Clone(p.Lines))
	var entries []Line
	for i := range p.Lines {
		early, late := start <= i && i < mid, mid <= i && i < end
		redirect := func(label spec.StepName) []Action {
			to := old.Place(label)
			switch {
			case to < start || to >= end || early && to < mid || late && to >= mid:
				return []Action{Jump(label)}
			case to == start:
				return []Action{Jump(top)}
			case early: // what it would skip to has run by now
				return []Action{Jump(bottom)}
			case late:
				return []Action{Jump(label)}
			case to < mid:
				return detour(top, label)
			}
			return detour(label, bottom)
		}
		p.Lines[i].Retarget(redirect)
		if caught := p.Lines[i].Catch; caught != "" {
			p.Lines[i].Catch = spec.StepName(fmt.Sprint(p.Name, ".caught", serial, "-", i))
			entries = append(entries, Line{Kind: Label, Name: p.Lines[i].Catch}, SilentLine(nil, redirect(caught)...))
		}
	}
	if detours != nil {
		p.Locals = append(p.Locals, via)
	}
	if entries != nil {
		entries = append([]Line{SilentLine(nil, Action{Verb: Return})}, entries...)
	}
	p.Lines = slices.Concat(p.Lines[:start], []Line{{Kind: Label, Name: top}}, p.Lines[mid:end], detours,
		p.Lines[start:mid], []Line{{Kind: Label, Name: bottom}}, p.Lines[end:], entries)
}

// Jump is the action that goes to a label.
func Jump(label spec.StepName) Action { return Action{Verb: Goto, Name: string(label)} }

// SilentLine runs code without a step, if a condition holds or is nil.
func SilentLine(only *Formula, code ...Action) Line {
	return Line{Kind: Silent, Only: only, Ways: []Way{{Kind: Otherwise, Code: code}}}
}

// Retarget puts other code for each goto of the line. It leaves the line's old ways as they were.
func (l *Line) Retarget(instead func(label spec.StepName) []Action) {
	var rewrite func(code []Action) []Action
	rewrite = func(code []Action) (out []Action) {
		for _, a := range code {
			if a.Then, a.Else = rewrite(a.Then), rewrite(a.Else); a.Verb == Goto {
				out = append(out, instead(spec.StepName(a.Name))...)
			} else {
				out = append(out, a)
			}
		}
		return out
	}
	l.Ways = slices.Clone(l.Ways)
	for i, w := range l.Ways {
		l.Ways[i].Code = rewrite(w.Code)
	}
}
