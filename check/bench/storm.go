//go:build linux

package main

import (
	"fmt"
	"strings"
)

// member is one scenario of the family.
type member struct{ name, text string }

// storm has some threads, each with racing starters and with observers that read isAlive, then getState.
func storm(threads, starters, observers int) member {
	var text strings.Builder
	for t := range threads {
		fmt.Fprintf(&text, "thread t%d { }\n", t)
		for s := range starters {
			fmt.Fprintf(&text, "actor s%d_%d { started%[1]d_%[2]d = t%[1]d.start() }\n", t, s)
		}
		for o := range observers {
			fmt.Fprintf(&text, "actor o%d_%d { alive%[1]d_%[2]d = t%[1]d.isAlive(); state%[1]d_%[2]d = t%[1]d.getState() }\n", t, o)
		}
	}
	return member{fmt.Sprintf("storm-%d-%d-%d", threads, starters, observers), text.String()}
}

// mixed adds attach, join and interrupt to a storm on one thread.
func mixed(starters, observers int) member {
	return member{fmt.Sprintf("mixed-%d-%d", starters, observers), storm(1, starters, observers).text + `
		attached n { }
		actor j { t0.join(); n.join() }
		actor i { t0.interrupt(); n.interrupt() }`}
}

type family struct {
	// beside are searched by SPIN too.
	beside []member
	// huge is base with observers added. Each of those can stand before, between or after its
	// reads whatever the others do, so it multiplies the states by at least three.
	base, huge member
	observers  int
	// In each pair the second has about ten times the states of the first.
	pairs [][2]member
}

var (
	fullSize = family{
		beside: []member{storm(2, 2, 1), storm(2, 4, 0), mixed(3, 0)},
		base:   storm(3, 2, 0), huge: storm(3, 2, 1), observers: 3,
		pairs: [][2]member{{storm(1, 3, 4), storm(1, 3, 5)}, {storm(2, 2, 1), storm(2, 3, 1)}},
	}
	smallSize = family{
		beside: []member{mixed(1, 0)},
		base:   storm(2, 1, 0), huge: storm(2, 1, 1), observers: 2,
		pairs: [][2]member{{storm(2, 1, 0), storm(2, 2, 0)}},
	}
)
