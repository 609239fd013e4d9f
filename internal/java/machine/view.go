package machine

import (
	"slices"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/walk"
)

// A view has at most so many objects, and so many items of each.
const maxViewed, maxViewedItems = 60, 16

// View is what a debugger would show of a state.
type View struct {
	Variables []Variable
	Contents  []Content
	Locks     []Hold
	// Omitted counts the objects that there was no room for.
	Omitted int
}

// Variable is a local of Thread's innermost method, a field of Owner, or else a static field.
// Class is set for a static field whose name another class uses too.
type Variable struct {
	Thread, Owner *Thing
	Class, Name   string
	Value         Datum
}

// Content is what an array or one of the library's objects has in it. One that is no list has a single item.
type Content struct {
	Owner *Thing
	List  bool
	Items []Datum
	// More counts the items that were left out.
	More int
}

// Hold says which thread holds a monitor or a ReentrantLock, if any does.
type Hold struct {
	Lock, Holder *Thing
	Monitor      bool
}

type viewer struct {
	*Walk
	View
	objects walk.Graph[ref, ref]
}

// View looks at the state that the walk has come to. A data race leaves none, so then it has the state before.
func (w *Walk) View() View {
	v, r := &viewer{Walk: w}, &w.run
	r.load(w.state)
	r.rewind()
	if r.halted {
		return View{}
	}
	for _, class := range r.program.Classes {
		v.statics(class)
	}
	for _, at := range r.movers {
		v.locals(at)
		for _, object := range r.heap[at].thread.Held() {
			v.Locks = append(v.Locks, Hold{w.thing(ref(object.Ref())), w.thing(at), true})
		}
	}
	for i, at := range v.objects.All() {
		if i == maxViewed {
			v.Omitted = len(v.objects.Nodes) - i
			break
		}
		v.object(at)
	}
	return v.View
}

// meet also has the viewer look inside the value.
func (v *viewer) meet(x value, t *types.Type) Datum {
	d := v.datum(x, t)
	if d.Thing != nil && !d.Thing.Plain {
		v.objects.Reach(x.ref, func() ref { return x.ref })
	}
	return d
}

func (v *viewer) statics(class *code.Class) {
	r := &v.run
	if class.Statics == nil || class.Class.Library || class.Initializer != nil && r.initialization(class) == (value{}) {
		return
	}
	for i, f := range class.Statics {
		// A constant is never stored, and its value stands in the source.
		if x := r.heap[r.statics[class.ID]].fields[i]; !f.Synthetic && (!f.Has(syntax.Final) || x != value{}) {
			static := Variable{Name: f.Name, Value: v.meet(x, f.Type)}
			if slices.ContainsFunc(r.program.Classes, func(other *code.Class) bool {
				return other != class && slices.ContainsFunc(other.Statics, func(g *code.Field) bool { return g.Name == f.Name && !g.Class.Library })
			}) {
				static.Class = class.Class.String()
			}
			v.Variables = append(v.Variables, static)
		}
	}
}

// locals shows those of the innermost method that have a value. Outer methods only lead to more objects.
func (v *viewer) locals(at ref) {
	t := v.run.heap[at].thread
	for _, f := range t.frames {
		if !f.method.Written {
			continue
		}
		for i, local := range f.method.Locals {
			x := t.registers[int(f.base)+i]
			inScope, set := local.OnLine(f.instruction().Line)
			if !set && (x == value{} || !inScope) && !f.method.IsLive(f.pc, int32(i), false) {
				continue
			}
			if i == 0 && f.method.Class.Lambda && f == *t.userFrame() && x.ref != 0 {
				v.captured(v.thing(at), v.run.object(x.ref))
			}
			if d, name := v.meet(x, local.Type), v.localName(f.method, i); f == *t.userFrame() && name != "" {
				v.Variables = append(v.Variables, Variable{Thread: v.thing(at), Name: name, Value: d})
			}
		}
	}
}

// captured shows a lambda's copies of the locals around it as its own.
func (v *viewer) captured(thread *Thing, lambda *object) {
	for i, f := range lambda.class.Fields {
		if f.Name != types.OuterField && f.Name != "" {
			v.Variables = append(v.Variables, Variable{Thread: thread, Name: f.Name, Value: v.meet(lambda.fields[i], f.Type)})
		}
	}
}

// localName is empty for one that is not worth showing.
func (v *viewer) localName(m *code.Method, index int) string {
	switch isThis := index == 0 && !m.Has(syntax.Static); {
	case isThis && m.Class.Lambda, m.Method == v.program.Main && index < m.Arity:
		return ""
	case isThis:
		return "this"
	}
	return m.Locals[index].Name
}

func (v *viewer) object(at ref) {
	o, owner := v.run.object(at), v.thing(at)
	if o.class.Kind == types.Array {
		v.list(owner, o)
		return
	}
	for i, f := range o.class.Fields {
		switch x := o.fields[i]; {
		case f.Synthetic && !f.Class.Library:
			v.meet(x, f.Type)
		case !f.Class.Library:
			v.Variables = append(v.Variables, Variable{Owner: owner, Name: f.Name, Value: v.meet(x, f.Type)})
		case slices.Contains([]string{"value", "count", "permits", "arrived", "text"}, f.Name):
			v.Contents = append(v.Contents, Content{Owner: owner, Items: []Datum{v.meet(x, f.Type)}})
		case f.Name == "owner":
			v.Locks = append(v.Locks, Hold{Lock: owner, Holder: v.datum(x, f.Type).Thing})
		case f.Name == "items":
			// A thread-safe collection keeps its array in one more object, and has none while it is empty.
			for x.ref != 0 && v.run.object(x.ref).class.Kind != types.Array {
				x = field(v.run.object(x.ref), "items")
			}
			if x.ref == 0 {
				v.Contents = append(v.Contents, Content{Owner: owner, List: true})
			} else {
				v.list(owner, v.run.object(x.ref))
			}
		}
	}
}

func (v *viewer) list(owner *Thing, array *object) {
	shown := min(len(array.fields), maxViewedItems)
	c := Content{Owner: owner, List: true, More: len(array.fields) - shown}
	for _, x := range array.fields[:shown] {
		c.Items = append(c.Items, v.meet(x, array.class.Type.Elem))
	}
	v.Contents = append(v.Contents, c)
}
