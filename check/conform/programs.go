package conform

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/threadlife/check/internal/draw"
	"example.com/threadlife/check/internal/program"
	"example.com/threadlife/check/jvm"
	"example.com/threadlife/spec"
)

// maxDraws is how often one program is drawn afresh before the protocol is taken to be no JVM's.
const maxDraws = 50

// subject prepares the program of a number. One that is unfit is counted, and drawn again.
func (c *checker) subject(ctx context.Context, b *jvm.Batch, number int) (s *subject, err error) {
	if c.Scenarios != nil {
		given := c.Scenarios[number-1]
		if s, err = c.prepare(ctx, b, given); err != nil {
			return nil, fmt.Errorf("%s: %w", given.Name, err)
		}
		return s, nil
	}
	random := rand.New(rand.NewPCG(c.Seed, uint64(number))) //nolint:gosec // the number is positive, and no secret hangs on it
	for range maxDraws {
		s, err = c.prepare(ctx, b, c.draw(random, number))
		why, isUnfit := errors.AsType[unfit](err)
		if !isUnfit {
			return s, err
		}
		c.report.SetAside[string(why)]++
	}
	return nil, fmt.Errorf("%d programs in a row could not be run; of the last, %w", maxDraws, err)
}

// draw makes half of the programs ambushes, and uses nothing that the protocol lacks.
func (c *checker) draw(random *rand.Rand, number int) (s *spec.Scenario) {
	lacks := func(operation string) bool { return !slices.Contains(c.protocol.Operations(), operation) }
	options := draw.Options{
		NoClaims: true, NoService: true, Statements: 8,
		NoVirtual: lacks("virtual"), NoCarriers: lacks("freeCarrier"),
	}
	if lacks(string(spec.OpSystemExit)) {
		options.Without = []spec.Op{spec.OpSystemExit}
	}
	if random.IntN(2) == 0 {
		s = draw.Ambush(random.IntN, c.jdk.VM(), options)
	} else {
		s = program.Observed(draw.Scenario(random.IntN, c.jdk.VM(), options))
	}
	s.Name = fmt.Sprintf("seed-%d-program-%d", c.Seed, number)
	return s
}
