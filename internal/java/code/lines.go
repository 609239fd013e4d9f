package code

// lines is what the emitter needs to put a Line wherever a watched run should stop.
type lines struct {
	// line is the one that every run is on by now, or 0 if they may differ. from has the same for the jumps to each label.
	line int32
	from map[int32]int32
	// placed says that the emitter has met a place in the source since the last label. If not, it is writing code
	// that the checker has made up, such as the tests of a catch, and its position is left over from other code.
	placed bool
}

// markLine comes before each instruction of the user's code.
func (e *emitter) markLine(in Instruction) {
	steers := in.Op == Jump || in.Op == Catch || in.Op == Return || in.Op == fallOff
	switch last := len(e.m.Code) - 1; {
	case steers:
	case in.Line != e.line && e.placed:
		e.beginLine()
	case last >= 0 && (e.m.Code[last].Op == Call || e.m.Code[last].Op == Dispatch || e.m.Code[last].Op == Initialize):
		e.m.Code = append(e.m.Code, Instruction{Op: Line, Line: in.Line, Handler: e.handler, Number: 1})
	}
	if in.Op != Jump && in.Op != JumpUnless {
		return
	}
	if other, jumped := e.from[in.Target]; jumped && other != e.line {
		e.from[in.Target] = 0
	} else {
		e.from[in.Target] = e.line
	}
}

func (e *emitter) beginLine() {
	if e.m.Written {
		e.line, e.m.Code = e.at.Line, append(e.m.Code, Instruction{Op: Line, Line: e.at.Line, Handler: e.handler})
	}
}

// arrive comes at each label.
func (e *emitter) arrive(label int32) {
	if e.placed = false; e.from[label] != e.line {
		e.line = 0
	}
}

// Resumes reports whether the instruction marks the return to a line, which is a stop only if other lines have run in between.
func (in *Instruction) Resumes() bool { return in.Op == Line && in.Number == 1 }
