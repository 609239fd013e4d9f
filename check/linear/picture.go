package linear

import (
	"context"
	"fmt"
	"html"
	"io"
	"slices"

	"github.com/anishathalye/porcupine"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// A browser cannot draw a long history, so the picture has only so many parts, of so many points.
const maxDrawn, maxDrawnPoints = 20, 5_000

// Picture writes porcupine's picture of some judged histories, as one HTML page: their illegal
// threads and monitors, or else the first few.
//
// Deprecated: The picture gives no verdict or reason, and may mark another call than the wrong one.
// Print each [Finding], or run threadlife verify --html.
func Picture(ctx context.Context, w io.Writer, results ...*Result) error {
	var parts [][]porcupine.Operation
	initial, rows := map[*contract.Point]contract.State{}, 0
	for _, r := range results {
		for _, part := range r.drawnParts() {
			if len(part.Points) > maxDrawnPoints {
				return fmt.Errorf("%s has more than %d calls, too many to draw", part.Name, maxDrawnPoints)
			}
			if judgeByPorcupine(ctx, part, maxSteps(part)) == spec.Incomplete {
				continue
			}
			ops := operations(part)
			for _, p := range part.Points {
				initial[p] = part.Initial
			}
			rows += spread(ops, rows)
			parts = append(parts, ops)
		}
	}
	// All parts share one model here, so a part's state is made at its first point.
	model := porcupine.Model{
		Partition: func([]porcupine.Operation) [][]porcupine.Operation { return parts },
		Init:      func() any { return (*contract.State)(nil) },
		Step: func(state, input, _ any) (bool, any) {
			from, p := state.(*contract.State), input.(*contract.Point)
			if from == nil {
				from = new(initial[p])
			}
			next, ok := from.Apply(p)
			return ok, &next
		},
		Equal:             func(a, b any) bool { return a.(*contract.State).Equal(*b.(*contract.State)) },
		DescribeOperation: func(input, _ any) string { return input.(*contract.Point).Record.String() },
		// Porcupine puts this one into the page as HTML.
		DescribeState: func(state any) string { return html.EscapeString(fmt.Sprint(state)) },
	}
	_, info := porcupine.CheckOperationsVerbose(model, nil, 0)
	return porcupine.Visualize(model, info, w)
}

// drawnParts has the first few of the illegal parts, or of all if none is illegal.
func (r *Result) drawnParts() []contract.Part {
	parts := contract.Parts(&r.history, r.contract)
	if illegal := r.Findings[:min(len(r.Findings), maxDrawn)]; len(illegal) > 0 {
		parts = slices.DeleteFunc(parts, func(part contract.Part) bool {
			return !slices.ContainsFunc(illegal, func(f Finding) bool { return f.Thread == part.Name })
		})
	}
	return parts[:min(len(parts), maxDrawn)]
}

// spread gives points that overlap a row each, from the first given, and returns how many it used.
func spread(ops []porcupine.Operation, first int) int {
	var busyUntil []int64
	for i := range ops {
		row := 0
		for row < len(busyUntil) && busyUntil[row] >= ops[i].Call {
			row++
		}
		if row == len(busyUntil) {
			busyUntil = append(busyUntil, 0)
		}
		busyUntil[row], ops[i].ClientId = ops[i].Return, first+row
	}
	return len(busyUntil)
}
