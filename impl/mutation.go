package impl

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Mutations lists the defects that a VM can be given. They are spelled as the model's are.
func Mutations(vm spec.VM) []spec.Mutation {
	d := dialectOf(vm)
	all := []spec.Mutation{"drop:start.status-guard", "drop:exit.notify"}
	if !d.jamvm {
		all = append(all, "drop:start.eetop-guard", "drop:start.notify-child", "drop:exit.clear-eetop",
			"swap:start.set-status,start.release-child", "swap:start.set-status,start.notify-child",
			"swap:start.release-child,start.notify-child")
	}
	if !d.holder && !d.classpath {
		all = append(all, "drop:start.rollback")
	}
	slices.Sort(all)
	return all
}

// defects is what mutations have done to a VM.
type defects struct {
	dropped []spec.StepName
	// goAhead is the order in which a parent lets its child go.
	goAhead []spec.StepName
}

func defectsOf(vm spec.VM, mutations []spec.Mutation) (defects, error) {
	d := defects{goAhead: []spec.StepName{"start.set-status", "start.release-child", "start.notify-child"}}
	for _, m := range mutations {
		verb, first, second, err := m.Parts()
		if err != nil {
			return d, err
		}
		a, b := spec.StepName(first), spec.StepName(second)
		supported, reversed := Mutations(vm), spec.Mutation(verb+":"+second+","+first)
		switch {
		case !slices.Contains(supported, m) && !slices.Contains(supported, reversed):
			var list strings.Builder
			for _, s := range supported {
				list.WriteString("\n  " + string(s))
			}
			return d, fmt.Errorf("the implementation of %s has no mutation %q; it has:%s", vm, m, &list)
		case verb == "drop":
			d.dropped = append(d.dropped, a)
		default:
			i, j := slices.Index(d.goAhead, a), slices.Index(d.goAhead, b)
			d.goAhead[i], d.goAhead[j] = b, a
		}
	}
	return d, nil
}

func (d *defects) drops(step spec.StepName) bool { return slices.Contains(d.dropped, step) }

// reaches is [Env.At] for a step that a mutation can drop.
func (e *Env) reaches(step spec.StepName) bool {
	if e.vm.drops(step) {
		return false
	}
	e.At(step)
	return true
}
