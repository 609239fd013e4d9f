package linear

import (
	"context"

	"github.com/anishathalye/porcupine"

	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// Porcupine bounds neither its time nor its memory, which grows with the square of the points.
const (
	// A part that needs more than this goes to a sweep.
	quickPoints, quickSteps = 2_000, 50_000
	// This is the most that it is given, as a last resort or for a picture.
	maxPoints = 100_000
)

// maxSteps is fewer for a long part, since each step may keep a byte or so for every point.
func maxSteps(part contract.Part) int {
	const most, bytes = 4_000_000, 1 << 30
	return min(most, max(2*len(part.Points), bytes/len(part.Points)))
}

// judgeByPorcupine gives up after so many steps.
func judgeByPorcupine(ctx context.Context, part contract.Part, steps int) spec.Verdict {
	// Once its steps are used up the model refuses every point, which ends the search.
	model := porcupine.Model{
		Init: func() any { return part.Initial },
		Step: func(state, input, _ any) (bool, any) {
			if steps--; steps < 0 || ctx.Err() != nil {
				steps = -1
				return false, nil
			}
			next, ok := state.(contract.State).Apply(input.(*contract.Point))
			return ok, next
		},
		Equal: func(a, b any) bool { return a.(contract.State).Equal(b.(contract.State)) },
	}
	switch {
	case porcupine.CheckOperations(model, operations(part)):
		return spec.Pass
	case steps < 0:
		return spec.Incomplete
	}
	return spec.Fail
}

func operations(part contract.Part) []porcupine.Operation {
	ops := make([]porcupine.Operation, len(part.Points))
	for i, p := range part.Points {
		ops[i] = porcupine.Operation{Input: p, Call: p.Call, Return: p.Return}
	}
	return ops
}
