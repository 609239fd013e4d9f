//go:build linux

package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/check/spin"
	"example.com/threadlife/scenarios"
)

const noReduce = "--no-reduce"

func (b *bench) programs(f family) error {
	var costs [3]cost
	members := []member{pool(f.workers, "while"), pool(f.workers, "if"), philosophers(f.diners)}
	for i, m := range members {
		var err error
		if costs[i], err = b.explore(3, m); err != nil {
			return err
		}
	}
	looping, straight, dining := costs[0], costs[1], costs[2]
	b.target(members[0].name, "verdict within 30 s and 2 GiB", looping.wall.Seconds() <= 30 && looping.peak <= 2<<30,
		"%s, %s", looping.brief(), humanize.IBytes(looping.peak))
	b.target("The same, against its version with `if` for `while`", "at most 5 times the states", looping.states <= 5*straight.states,
		"%.2f times", float64(looping.states)/float64(straight.states))
	b.target(members[2].name, "verdict within 30 s", dining.wall.Seconds() <= 30, "%s, %s", dining.brief(), humanize.IBytes(dining.peak))
	return nil
}

func (b *bench) unreducedSearch(f family) error {
	var speedups, shares []float64
	builds := slices.Compact([]int{1, runtime.GOMAXPROCS(0)})
	for _, m := range f.beside {
		ours, err := b.explore(3, m, noReduce)
		if err != nil {
			return err
		}
		// SPIN gets the best time and the least memory of its builds. Once the multi-core one loses, it is left out.
		best := cost{wall: math.MaxInt64, peak: math.MaxUint64}
		for _, cores := range slices.Clone(builds) {
			theirs, err := b.spin(m, ours.states, spin.NoReduction, cores)
			if err != nil {
				return err
			}
			if cores == 1 && theirs.states != ours.states { // two cores may store a state twice
				return fmt.Errorf("%s has %d states, and SPIN stores %d", m.name, ours.states, theirs.states)
			}
			if best.peak = min(best.peak, theirs.peak); theirs.wall < best.wall {
				best.wall, builds = theirs.wall, slices.Compact([]int{1, cores})
			}
		}
		speedup, share := best.wall.Seconds()/ours.wall.Seconds(), 100*float64(ours.peak)/float64(best.peak)
		speedups, shares, b.sizes[m] = append(speedups, speedup), append(shares, share), ours.states
		b.unreduced = append(b.unreduced, row(m.name, humanize.Comma(ours.states), seconds(ours.wall),
			seconds(best.wall)+" on "+english.Plural(slices.Max(builds), "core", ""),
			fmt.Sprintf("%.1f", speedup), humanize.IBytes(ours.peak), humanize.IBytes(best.peak), fmt.Sprintf("%.0f%%", share)))
	}
	b.spinCores = slices.Max(builds)
	b.target("Wall time, no reduction on either side", "at least 10 times faster than SPIN", slices.Min(speedups) >= 10,
		"%.1f to %.1f times", slices.Min(speedups), slices.Max(speedups))
	b.target("Peak memory, no reduction", "at most a third of SPIN's", 3*slices.Max(shares) <= 100, "%.0f%% to %.0f%%", slices.Min(shares), slices.Max(shares))
	return nil
}

func (b *bench) reducedSearch(f family) error {
	var keeping, dropping []float64
	for _, m := range f.beside {
		ours, err := b.explore(9, m)
		if err != nil {
			return err
		}
		keeps, err := b.spin(m, b.sizes[m], spin.PartialOrder, b.spinCores)
		if err != nil {
			return err
		}
		// The first run tells how large a hash table the second should have.
		first, err := b.spin(m, b.sizes[m], spin.AllReductions, 1)
		if err != nil {
			return err
		}
		drops, err := b.spin(m, first.states, spin.AllReductions, b.spinCores)
		if err != nil {
			return err
		}
		drops.wall = min(drops.wall, first.wall)
		kept, dropped := keeps.wall.Seconds()/ours.wall.Seconds(), drops.wall.Seconds()/ours.wall.Seconds()
		keeping, dropping = append(keeping, kept), append(dropping, dropped)
		b.reduced = append(b.reduced, row(m.name, ours.brief(), keeps.brief(), fmt.Sprintf("%.0f", kept), drops.brief(), fmt.Sprintf("%.0f", dropped)))
	}
	const measure, target, measured = "Time to verdict, each with its reductions", "at least 100 times faster", "%.0f to %.0f times"
	b.target(measure+", both keeping every call's result", target, slices.Min(keeping) >= 100, measured, slices.Min(keeping), slices.Max(keeping))
	b.target("The same, with SPIN alone dropping the results", target, slices.Min(dropping) >= 100, measured, slices.Min(dropping), slices.Max(dropping))
	return nil
}

func (b *bench) hugeSearch(f family) error {
	base, err := b.explore(1, f.base, noReduce)
	if err != nil {
		return err
	}
	huge, err := b.explore(1, f.huge)
	factor := int64(math.Pow(3, float64(f.observers)))
	b.target("A member with at least 10^9 unreduced states", "verdict within 60 s and 4 GiB",
		base.states*factor >= 1e9 && huge.wall.Seconds() <= 60 && huge.peak <= 4<<30,
		"%s, with at least %d × %s states: %s, %s", f.huge.name, factor, humanize.Comma(base.states), seconds(huge.wall), humanize.IBytes(huge.peak))
	return err
}

func (b *bench) scaling(f family) error {
	for _, pair := range f.pairs {
		smaller, err := b.explore(3, pair[0], noReduce)
		if err != nil {
			return err
		}
		larger, err := b.explore(1, pair[1], noReduce)
		if err != nil {
			return err
		}
		states, time := float64(larger.states)/float64(smaller.states), larger.wall.Seconds()/smaller.wall.Seconds()
		tenfold := math.Pow(time, 1/math.Log10(states))
		b.target("Ten times the states, from "+pair[0].name+" to "+pair[1].name, "at most 13 times the time", tenfold <= 13,
			"%.1f times (%.1f times the states take %.1f times as long)", tenfold, states, time)
	}
	return nil
}

func (b *bench) builtIns(family) error {
	var slowest cost
	var name string
	for _, s := range scenarios.All() {
		for _, vm := range s.VMs {
			c, err := b.measure(3, b.dir, b.binary, "explore", s.Name, "--vm", string(vm))
			if err != nil {
				return err
			}
			if c.wall > slowest.wall {
				slowest, name = c, s.Name+" on "+string(vm)
			}
		}
	}
	b.target("Any built-in scenario on one VM, whole process", "under 200 ms", slowest.wall.Seconds() < 0.2, "at most %s (%s)", seconds(slowest.wall), name)
	return nil
}
