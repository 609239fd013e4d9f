package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// object is a thread, an actor, a lock, a record or one of the two global objects.
type object struct {
	*ir.Object
	process *flat.Process
	fields  map[string]field
	// cells has its locks, and a thread's locals.
	cells map[string]*flat.Cell
	// made is false until the step that makes it. An object that exists from the start has none.
	made *flat.Cell
}

// field is a cell, or a constant if the object does not store that field.
type field struct {
	*flat.Term
	declared *ir.Field
}

// site is a place at which a thread makes an object.
type site struct {
	key, record string
	args        []spec.Value
	object      *object
}

const maxRecords = 64

func (c *compiler) newCell(name string, role flat.Role, owner *object, initial spec.Value) *flat.Cell {
	var process *flat.Process
	if owner != nil {
		process = owner.process
	}
	c.m.Cells = append(c.m.Cells, flat.NewCell(name, role, process, initial))
	return c.m.Cells[len(c.m.Cells)-1]
}

func (c *compiler) newObject(declared *ir.Object) *object {
	o := &object{Object: declared, fields: map[string]field{}, cells: map[string]*flat.Cell{}}
	if o.Life != "" {
		o.fields = make(map[string]field, len(c.Fields))
		o.process = &flat.Process{Object: declared, Index: len(c.m.Processes)}
		c.m.Processes = append(c.m.Processes, o.process)
	}
	c.objects, c.byValue[o.Value] = append(c.objects, o), o
	return o
}

// declare takes the threads first, so that a global field's initial value can sum over theirs.
func (c *compiler) declare() {
	for _, o := range c.Objects {
		c.newObject(o)
	}
	for _, p := range c.m.Processes {
		o := c.byValue[p.Value]
		c.declareFields(o)
		for _, lock := range c.Locks {
			if owner, name := lock.Name.Split(); owner != "" {
				c.lockOf(o, name)
			}
		}
		c.declareVariables(o.Name, o)
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Scope == ir.Group || f.Scope == ir.Global {
			c.declareField(c.byValue[ir.Reference(f.Scope)], f)
		}
	}
	for _, o := range c.Objects {
		if c.Record(o.Kind) != nil {
			c.declareFields(c.byValue[o.Value])
		}
	}
	for i := range c.sites {
		c.declareSite(&c.sites[i])
	}
	c.declareVariables("", nil)
	c.m.Halted = c.newCell(ir.Global+".exited", flat.Field, nil, spec.False)
}

func (c *compiler) declareVariables(name string, owner *object) {
	for _, v := range c.Variables {
		if v.Owner == name {
			c.variables[ir.VariableMark+v.Name] = c.newCell(v.Name, flat.Variable, owner, v.Initial)
		}
	}
}

func (c *compiler) declareFields(o *object) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Scope == o.Kind || o.process != nil && ir.IsThreadWord(f.Scope) {
			c.declareField(o, f)
		}
	}
}

// initializing is the scope of an object's initial values.
func (c *compiler) initializing(o *object, args []*flat.Term) scope {
	s := scope{compiler: c, t: o, self: o}
	if r := c.Record(o.Kind); r != nil {
		s.params, s.args = r.Params, args
	}
	return s
}

func (c *compiler) declareField(o *object, f *ir.Field) {
	var args []*flat.Term
	for _, arg := range o.Args {
		args = append(args, flat.Constant(arg))
	}
	s := c.initializing(o, args)
	initial := s.formula(f.Initial).AtStart()
	if f.New != nil {
		var values []spec.Value
		for _, arg := range f.New.Args {
			values = append(values, s.formula(arg).AtStart())
		}
		record := c.newRecord(f.New.Callee, values)
		c.declareFields(record)
		initial = record.Value
	}
	if f.Scope == ir.Subject && o.Actor || !c.Needs.Field(f) {
		o.fields[f.Name] = field{flat.Constant(initial), f}
		return
	}
	v := c.newCell(o.Name+"."+f.Name, flat.Field, o, initial)
	o.fields[f.Name] = field{flat.Read(v), f}
	if v.Bounded = f.Min != nil; !v.Bounded {
		return
	}
	v.Min, _ = s.formula(f.Min).AtStart().Int()
	v.Max, _ = s.formula(f.Max).AtStart().Int()
	switch n, number := initial.Int(); {
	case number && v.Min <= n && n <= v.Max:
	case o.made != nil: // the step that makes it stores the value
		v.Begin(spec.Int(v.Min))
	default:
		flat.Refuse("the counter %s begins at %s, outside %d to %d", v.Name, initial, v.Min, v.Max)
	}
}

// newRecord adds an object that has no name in the program.
func (c *compiler) newRecord(record string, args []spec.Value) *object {
	if len(c.objects) == len(c.Objects)+maxRecords {
		flat.Refuse("more than %d objects are made; new may not stand in a loop, or in its own record's fields", maxRecords)
	}
	name := record + "1"
	for n := 2; c.byValue[ir.Reference(name)] != nil; n++ {
		name = record + strconv.Itoa(n)
	}
	return c.newObject(&ir.Object{Name: name, Value: ir.Reference(name), Kind: record, Args: args})
}

func (c *compiler) declareSite(at *site) {
	at.object = c.newRecord(at.record, at.args)
	at.object.made = c.newCell(at.object.Name+".made", flat.Local, nil, spec.False)
	c.declareFields(at.object)
}

// construct runs new. An argument that is not known yet is stored by the step.
func (w *walker) construct(record string, args []*flat.Term) *object {
	values := make([]spec.Value, len(args))
	for i, arg := range args {
		values[i] = cmp.Or(arg.Value, spec.None)
	}
	w.made++
	key := fmt.Sprint(w.thread.Name, " ", w.origin, " ", w.made, " ", record, " ", values)
	i := slices.IndexFunc(w.sites, func(s site) bool { return s.key == key })
	if i < 0 {
		i, w.sites = len(w.sites), append(w.sites, site{key: key, record: record, args: values})
		w.declareSite(&w.sites[i])
	}
	o := w.sites[i].object
	s := w.initializing(o, args)
	s.self, s.walker = w.thread, w
	for _, f := range w.Fields {
		if f.Scope != record || f.New != nil || o.fields[f.Name].Cell == nil {
			continue
		}
		if cell, value := o.fields[f.Name].Cell, s.formula(f.Initial); value.Value != cell.Domain[0] {
			w.store(cell, value)
		}
	}
	w.store(o.made, flat.Always)
	w.making = append(w.making, w.Transition)
	return o
}

// checkNoNewInLoop makes sure that no site is passed twice, since each has only one object.
func (c *compiler) checkNoNewInLoop() {
	if c.making == nil {
		return
	}
	for _, t := range c.m.OnCycles(slices.Clone(c.m.Transitions)) {
		if slices.Contains(c.making, t) {
			c.line, c.statement = t.From.Line, t.From.Source
			flat.Refuse("new may not stand in a loop, since every object is allocated before the search")
		}
	}
}

// threads lists the declared threads, with or without the actors.
func (c *compiler) threads(withActors bool) (threads []*object) {
	for _, o := range c.objects[:len(c.m.Processes)] {
		if withActors || !o.Actor {
			threads = append(threads, o)
		}
	}
	return threads
}
