package board

import (
	"slices"
	"testing"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

func fieldNamed(b *Board, name string) *Field {
	if i := slices.IndexFunc(b.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return b.Fields[i]
	}
	return &Field{}
}

func TestWhatTheScenarioLooksAtIsShown(t *testing.T) {
	const started = "thread t { }\nactor a { t.start() }\n"
	for _, c := range []struct {
		source, name string
		values       []string
	}{
		{"var stop = false\nactor a { while (stop == false) { } }", "stop", []string{"false"}},
		{"var stop = false\nactor a { while (stop == false) { }; r = 1 }", "r", []string{"none"}},
		{"thread t { while (Thread.interrupted() == false) { } }\nactor a { t.start() }", "t.isInterrupted()", []string{"false"}},
		{"actor a { while (Thread.interrupted() == false) { } }", "a.isInterrupted()", []string{"false"}},
		{"daemon thread t { }\nactor a { r = t.isDaemon() }", "t.isDaemon()", []string{"true"}},
		{started + "always group.activeCount() == 0", "group.activeCount()", []string{"0", "1"}},
		{started + "always t.getThreadGroup() == null", "t.getThreadGroup()", []string{"group", "null"}},
		{started + "reachable group.enumerate(t) == true", "group.enumerate(t)", []string{"false", "true"}},
		{started + "invariant t.priority == 5", "t.priority", []string{"5"}},
	} {
		b := Whole(compileOn(t, "hotspot17", c.source), 1000)
		if got := fieldNamed(b, c.name).Values; !slices.Equal(got, c.values) {
			t.Errorf("%s\nshows %s as %q, want %q", c.source, c.name, got, c.values)
		}
		for _, f := range b.Fields {
			if fieldNamed(b, f.Name) != f {
				t.Errorf("%s\nshows %s twice", c.source, f.Name)
			}
		}
	}
}

func TestACountThatNobodyLowersIsShown(t *testing.T) {
	const latch = "protocol mine extends hotspot21\nrecord Latch(n)\nfield Latch.count = n\ndefine Latch.getCount(): t.count\n" +
		"call Latch.getCount() { read in f: return t.count }"
	b := Whole(compileOn(t, latch, "Latch done(2)\nactor a { while (done.getCount() > 0) { } }"), 100)
	if got := fieldNamed(b, "done.getCount()").Values; !slices.Equal(got, []string{"2"}) {
		t.Errorf("the count is shown as %q", got)
	}
}

func TestASecondOSThreadIsShown(t *testing.T) {
	const source = "thread t { }\nactor a { t.start() }\nactor b { t.start() }"
	for vm, c := range map[string]struct{ record, makes, binds, stage, gone string }{
		"hotspot8":      {"JavaThread", "start.create", "start.set-eetop", "allocated", "freed"},
		"hotspot21":     {"JavaThread", "start.create", "start.set-eetop", "allocated", "freed"},
		"jamvm-openjdk": {"native thread", "start.link", "start.create", "linked", "left to the collector"},
	} {
		b := Whole(compileOn(t, vm, source, "unlock:t.monitor@start"), 100_000)
		first, second, count := fieldNamed(b, "t: "+c.record), fieldNamed(b, "t: second "+c.record), fieldNamed(b, "t: OS threads so far")
		value := func(f *Field, state int) string { return f.Values[f.At[b.Memory[state]]] }
		if want := []string{"none", c.stage, "bound"}; !slices.Equal(second.Values, want) {
			t.Fatalf("%s: the second record is %q, want %q", vm, second.Values, want)
		}
		for from := range b.Edges {
			for move, to := range b.From(from) {
				step, now := string(b.Moves[move].Step), value(second, to)
				if want := map[string]string{c.stage: c.makes, "bound": c.binds}[now]; now != value(second, from) && step != want {
					t.Fatalf("%s: %s makes the second record %s", vm, step, now)
				}
				if (now == "bound") != (value(count, to) == "2") {
					t.Fatalf("%s: the second record is %s, and %s are bound", vm, now, value(count, to))
				}
				if b.Threads[0].row(to) == ended && value(first, to) != c.gone {
					t.Fatalf("%s: t has ended, and its first record is %s", vm, value(first, to))
				}
			}
		}
	}
}

// listed spells a thread's rows, each with its section.
func listed(t *Thread) (rows []string, removed []bool) {
	for _, s := range t.Sections {
		for _, r := range s.Rows {
			rows, removed = append(rows, s.Title+": "+string(r.Step)), append(removed, r.Removed)
		}
	}
	return rows, removed
}

// The judge is the listing of the real protocol, which has each struck-out step as a true row.
func TestStruckOutStepsStandWhereTheyWere(t *testing.T) {
	const source = "thread t { throw }\nactor a { t.start(); t.interrupt(); t.join() }"
	for _, vm := range []string{"hotspot8", "hotspot21"} {
		base, checked := compileOn(t, vm, source), 0
		whole := Whole(base, 10_000)
		for _, mutation := range removals(base.Protocol(), "child", "uncaught", "exit", "interrupt", "join") {
			for i, thread := range Whole(compileOn(t, vm, source, mutation), 10_000).Threads {
				want, _ := listed(whole.Threads[i])
				got, removed := listed(thread)
				for k, row := range got {
					if !removed[k] {
						continue
					}
					checked++
					isAfter := func(other string) bool { return slices.Index(want, other) >= slices.Index(want, row) }
					isBefore := func(other string) bool { return slices.Contains(want, other) && !isAfter(other) }
					if !slices.Contains(want, row) || slices.ContainsFunc(got[:k], isAfter) || slices.ContainsFunc(got[k+1:], isBefore) {
						t.Errorf("%s, %s: %q is out of place in %q", vm, mutation, row, got)
					}
				}
			}
		}
		if checked < 20 {
			t.Errorf("%s: only %d steps were struck out", vm, checked)
		}
	}
}

// removals lists the mutations that take a lock or a single step out of some operations.
func removals(p *sm.Protocol, operations ...string) (all []spec.Mutation) {
	for _, operation := range operations {
		lines := p.Lines(operation)
		for _, mutation := range p.Mutants(operation) {
			verb, step, _, _ := mutation.Parts()
			if verb == "unlock" || verb == "drop" && lines[slices.Index(names(lines), spec.StepName(step))].Callee() == "" {
				all = append(all, mutation)
			}
		}
	}
	return all
}
