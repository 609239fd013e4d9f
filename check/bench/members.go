//go:build linux

package main

import (
	"fmt"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// member is one scenario of the family.
type member struct {
	name, text string
	vm         spec.VM
}

func (m member) compile() (*sm.Machine, error) {
	s, err := spec.ParseScenario(m.name, strings.NewReader(m.text))
	if err != nil {
		return nil, err
	}
	return vms.Compile(s, m.vm)
}

// lines repeats a line for each number from 1 to n.
func lines(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format+"\n", i+1)
	}
	return text
}

// pool has workers that poll a flag between sleeps, with "while", or read it once, with "if".
func pool(workers int, poll string) member {
	text := "var running = true\n" + lines(workers, "thread w%d { "+poll+" (running) { Thread.sleep(10) } }") + "actor main {\n" +
		lines(workers, "w%d.start()") + "running = false\n" + lines(workers, "w%d.interrupt()") + lines(workers, "w%d.join()") + "}\n"
	return member{strings.TrimSuffix(fmt.Sprintf("pool-%d-%s", workers, poll), "-while"), text, spec.HotSpot25}
}

// philosophers each take the lower of their two forks first.
func philosophers(n int) member {
	text := lines(n, "lock f%d")
	for i := 1; i <= n; i++ {
		text += fmt.Sprintf("thread p%d { synchronized (f%d) { synchronized (f%d) { } } }\n", i, min(i, i%n+1), max(i, i%n+1))
	}
	text += "actor main {\n" + lines(n, "p%d.start()") + lines(n, "p%d.join()") + "}\n"
	return member{fmt.Sprint("philosophers-", n), text, spec.HotSpot25}
}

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
	return member{fmt.Sprintf("storm-%d-%d-%d", threads, starters, observers), text.String(), spec.HotSpot8}
}

// mixed adds attach, join and interrupt to a storm on one thread.
func mixed(starters, observers int) member {
	return member{fmt.Sprintf("mixed-%d-%d", starters, observers), storm(1, starters, observers).text + `
		attached n { }
		actor j { t0.join(); n.join() }
		actor i { t0.interrupt(); n.interrupt() }`, spec.HotSpot8}
}

type family struct {
	// workers and diners are the sizes of the pool and of the table that must be decided in time.
	workers, diners int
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
		workers: 6, diners: 10,
		beside: []member{pool(3, "while"), philosophers(4), storm(2, 2, 1), storm(2, 4, 0), mixed(3, 0)},
		base:   storm(3, 2, 0), huge: storm(3, 2, 1), observers: 3,
		pairs: [][2]member{{storm(1, 3, 4), storm(1, 3, 5)}, {storm(2, 2, 1), storm(2, 3, 1)}},
	}
	smallSize = family{
		workers: 3, diners: 3,
		beside: []member{pool(2, "while"), mixed(1, 0)},
		base:   storm(2, 1, 0), huge: storm(2, 1, 1), observers: 2,
		pairs: [][2]member{{storm(2, 1, 0), storm(2, 2, 0)}},
	}
)
