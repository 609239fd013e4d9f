package syntax

import "fmt"

// Problem is a mistake in a program, or a place that lies outside the subset.
type Problem struct {
	At   Pos
	Text string
}

func (p *Problem) Error() string { return fmt.Sprintf("%d:%d: %s", p.At.Line, p.At.Column, p.Text) }

// fail unwinds the parser, up to [Parse].
func fail(at Pos, format string, args ...any) { panic(&Problem{at, fmt.Sprintf(format, args...)}) }
