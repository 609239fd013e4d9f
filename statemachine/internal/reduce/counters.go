package reduce

import (
	"slices"

	"example.com/threadlife/statemachine/internal/flat"
)

// counter is a cell whose every store adds a constant, at most once in a run. It stays from low to high.
type counter struct {
	*flat.Cell
	low, high int
}

func (o *Order) findCounters() map[*flat.Cell]counter {
	counters := map[*flat.Cell]counter{}
	for _, v := range o.m.Cells {
		if initial, number := v.Domain[0].Int(); number && v.Role == flat.Field {
			counters[v] = counter{v, initial, initial}
		}
	}
	possible := slices.Concat(o.out...)
	for _, t := range possible {
		for _, a := range t.Assigns {
			if c, counts := counters[a.Cell]; counts && increment(a.Cell, a.Value) != 0 {
				k := increment(a.Cell, a.Value)
				counters[a.Cell] = counter{a.Cell, c.low + min(k, 0), c.high + max(k, 0)}
			} else {
				delete(counters, a.Cell)
			}
		}
	}
	for _, t := range o.m.OnCycles(possible) {
		for _, a := range t.Assigns {
			delete(counters, a.Cell)
		}
	}
	return counters
}

// keeps reports whether a check on the counter alone holds for any value that t can find there.
func (c counter) keeps(t *flat.Transition, check *flat.Term) bool {
	k, s := increment(c.Cell, t.Written(c.Cell)), make(flat.State, c.Word+1)
	for i, value := range c.Domain {
		n, _ := value.Int()
		if c.Set(s, i); c.low-min(k, 0) <= n && n <= c.high-max(k, 0) && !check.Holds(s) {
			return false
		}
	}
	return true
}
