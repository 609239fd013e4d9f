package statemachine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/spec"
)

// cursor is all that is known of a thread's position when the scenario is compiled: its calls,
// those of its locals that are constant, and its locks. Each distinct cursor becomes one node.
type cursor struct {
	frames []frame
	held   []hold
}

type frame struct {
	op      *operation
	at      int
	subject *entity
	arg     spec.Value
	// each is the next thread for a ForEach line to consider.
	each   int
	locals []binding
}

// binding is a local's value. An empty one says that it lives in the state.
type binding struct {
	name  string
	value spec.Value
}

const (
	maxCallDepth = 48
	maxSilent    = 100_000
)

func (c cursor) key() string {
	var b []byte
	for _, f := range c.frames {
		b = append(b, f.op.name...)
		b = append(strconv.AppendInt(append(b, ' '), int64(f.at<<8|f.each), 36), ' ')
		b = append(append(append(b, f.subject.name...), ' '), f.arg...)
		for _, l := range f.locals {
			b = append(append(append(append(b, ' '), l.name...), '='), l.value...)
		}
		b = append(b, '/')
	}
	for _, h := range c.held {
		b = strconv.AppendBool(strconv.AppendInt(append(append(b, h.lock.name...), ' '), int64(h.depth), 36), h.parted)
	}
	return string(b)
}

func (c cursor) top() *frame { return &c.frames[len(c.frames)-1] }

func (c cursor) line() *instruction { return &c.top().op.lines[c.top().at] }

// walk follows a thread from one step to its next, and gathers the effects into a transition.
type walk struct {
	cursor
	*transition
	process *process
	m       *Machine
}

func (m *Machine) walkFrom(p *process, c cursor) *walk {
	return &walk{cursor{slices.Clone(c.frames), slices.Clone(c.held)}, &transition{guard: always}, p, m}
}

func (w *walk) scope() scope {
	return scope{Machine: w.m, t: w.top().subject, self: w.process.entity, walk: w, block: w.top().op.block}
}

func (w *walk) current(v *variable) *term {
	return cmp.Or(w.written(v), read(v))
}

func (w *walk) store(v *variable, value *term) {
	w.assigns = slices.DeleteFunc(w.assigns, func(a assignment) bool { return a.v == v })
	if value.v != v {
		w.assigns = append(w.assigns, assignment{v, value})
	}
}

// isParsersTemporary tells $1 from $thrown. These always live in the state, or a block would be
// compiled once for every combination of their values.
func isParsersTemporary(name string) bool {
	return spec.IsTemporary(name) && name[1] <= '9'
}

func (w *walk) local(name string) *term {
	i := slices.IndexFunc(w.top().locals, func(b binding) bool { return b.name == name })
	switch {
	case isParsersTemporary(name) || i >= 0 && w.top().locals[i].value == "":
		return w.current(w.cell(name))
	case i >= 0:
		return constant(w.top().locals[i].value)
	}
	return constant(spec.None)
}

func (w *walk) cell(local string) *variable {
	name := w.top().op.name + "." + local
	cells := w.process.cells
	if cells[name] == nil {
		cells[name] = read(w.m.newVariable(w.process.name+"."+name, localRole, w.process.entity, spec.None))
	}
	return cells[name].v
}

func (w *walk) assign(s scope, name string, value *term) {
	switch {
	case s.block && !spec.IsTemporary(name):
		w.store(w.m.named[name], value)
	case !s.block && strings.Contains(name, "."):
		if cell := s.cell(name); cell.v != nil {
			w.store(cell.v, value)
		}
	case isParsersTemporary(name):
		w.store(w.cell(name), value)
	default:
		if !value.isConstant() {
			w.store(w.cell(name), value)
		}
		f := w.top()
		f.locals = slices.DeleteFunc(slices.Clone(f.locals), func(b binding) bool { return b.name == name })
		f.locals = append(f.locals, binding{name, value.value})
		slices.SortFunc(f.locals, func(a, b binding) int { return strings.Compare(a.name, b.name) })
	}
}

// run performs a line's code, and leaves the cursor on the line that comes next.
func (w *walk) run(s scope, code []action) {
	for _, a := range code {
		switch a.verb {
		case assignVerb:
			w.assign(s, a.name, s.term(a.value))
		case touchVerb:
			w.touches = include(w.touches, s.entity(a.name))
		case gotoVerb:
			w.top().at = a.target
			return
		case returnVerb:
			w.leave(s.term(a.value))
			return
		case haltVerb:
			w.halts = true
			w.store(w.m.halted, always)
		}
	}
	w.top().at++
}

func (w *walk) enter(op *operation, subject *entity, arg spec.Value) {
	if len(w.frames) > maxCallDepth || op.block && slices.ContainsFunc(w.frames, func(f frame) bool { return f.op == op }) {
		refuse("%s calls itself", op.name)
	}
	w.frames = append(w.frames, frame{op: op, subject: subject, arg: arg})
}

func (w *walk) leave(result *term) {
	if w.frames = w.frames[:len(w.frames)-1]; len(w.frames) == 0 {
		return
	}
	line := w.line()
	if call, made := w.top().scenarioCall(); made {
		w.returns = append(w.returns, returned{line.source, call, result})
	}
	if line.into != "" {
		w.assign(w.scope(), line.into, result)
	}
	if line.each == nil {
		w.top().at++
	}
}

// scenarioCall is the call of the scenario that the frame is making, if it is making one.
func (f *frame) scenarioCall() (spec.Call, bool) {
	line := &f.op.lines[f.at]
	if !f.op.block || line.kind != callLine || line.arg == nil {
		return spec.Call{}, false
	}
	call := line.source.Call
	call.Op = spec.Op(line.callee)
	return call, true
}

// settle moves past all that takes no step.
func (w *walk) settle() {
	for range maxSilent {
		if len(w.frames) == 0 {
			return
		}
		if w.top().at == len(w.top().op.lines) {
			result := w.local("result")
			if result.isConstant() && result.value == spec.None {
				result = constant(spec.OK)
			}
			w.leave(result)
			continue
		}
		line, s := w.line(), w.scope()
		w.m.compiling, w.m.statement = line, cmp.Or(line.source, w.m.statement)
		skipped := line.dropped || s.known(line.only) != spec.True
		if line.main {
			w.passes = include(w.passes, pass{line.source, skipped})
		}
		switch {
		case skipped:
			w.top().at++
		case line.kind == jumpLine:
			w.run(s, line.ways[0].code)
		case line.kind == callLine:
			w.call(s, line)
		case !w.reenter(s, line):
			return
		}
	}
	refuse("it loops without taking a step")
}

func (w *walk) call(s scope, line *instruction) {
	subject, arg := s.t, w.top().arg
	switch {
	case line.each != nil:
		threads := w.m.threads()
		if w.top().each == len(threads) {
			w.top().each = 0
			w.top().at++
			return
		}
		subject = threads[w.top().each]
		w.top().each++
		if s.t = subject; s.known(line.each) != spec.True {
			return
		}
	case s.block && line.on == "":
		subject = s.self
	case s.block:
		subject = w.m.entities[line.on]
	case line.on != "":
		subject = s.entity(line.on)
	}
	if line.arg != nil {
		arg = s.known(line.arg)
	}
	w.enter(w.m.operation(line.callee, subject), subject, arg)
}
