package jvm

import (
	"fmt"
	"strings"

	"example.com/threadlife/spec"
)

// javaType is the static type of generated code. A register, which may hold anything, is an Object.
type javaType string

const (
	boolean javaType = "boolean"
	integer javaType = "int"
	object  javaType = "Object"
)

// term is a Java expression.
type term struct {
	code     string
	is       javaType
	compound bool
}

func literal(v spec.Value) term {
	if _, number := v.Int(); number {
		return term{code: string(v), is: integer}
	}
	if v == spec.True || v == spec.False {
		return term{code: string(v), is: boolean}
	}
	return term{code: quote(string(v)), is: object}
}

// as converts as [spec.Operator.Apply] does.
func (t term) as(want javaType) term {
	switch {
	case t.is == want || want == object:
		return t
	case want == boolean:
		return term{code: "same(" + t.code + ", true)", is: boolean}
	}
	return term{code: "number(" + t.code + ")", is: integer}
}

func (t term) operand() string {
	if t.compound {
		return "(" + t.code + ")"
	}
	return t.code
}

func (g *generator) expr(e *spec.Expr) term {
	switch e.Op {
	case spec.Literal:
		return literal(e.Value)
	case spec.Name:
		return g.name(e.Name)
	case spec.Query:
		return g.lastQuery(e.Call)
	case spec.Not:
		return term{code: "!" + g.expr(e.Args[0]).as(boolean).operand(), is: boolean}
	case spec.Byte:
		return g.expr(e.Args[0]).as(integer) // the search refuses a sum that leaves the range
	}
	return binary(e.Op, g.expr(e.Args[0]), g.expr(e.Args[1]))
}

func binary(op spec.Operator, a, b term) term {
	infix := func(operands, result javaType) term {
		return term{a.as(operands).operand() + " " + op.String() + " " + b.as(operands).operand(), result, true}
	}
	equality := op == spec.Equal || op == spec.NotEqual
	switch {
	case op == spec.And || op == spec.Or:
		return infix(boolean, boolean)
	case op == spec.Plus || op == spec.Minus:
		return infix(integer, integer)
	case a.is == b.is && (a.is == integer || a.is == boolean && equality):
		return infix(a.is, boolean)
	case op == spec.Equal:
		return term{code: fmt.Sprintf("same(%s, %s)", a.code, b.code), is: boolean}
	case op == spec.NotEqual:
		return term{code: fmt.Sprintf("!same(%s, %s)", a.code, b.code), is: boolean}
	}
	return term{fmt.Sprintf("rank(%s) %s rank(%s)", a.code, op, b.code), boolean, true}
}

func (g *generator) name(name string) term {
	if spec.IsTemporary(name) {
		return term{code: name, is: object}
	}
	if name == spec.ExitStatus { // the VM is still there to be asked
		return literal(spec.None)
	}
	if thread, isCount := strings.CutSuffix(name, ".runs"); isCount {
		if g.Thread(thread).Hidden() {
			return term{code: g.java[thread] + ".runs", is: integer}
		}
		return term{code: "role(" + g.java[thread] + ").runs", is: integer}
	}
	if v := g.Variable(name); v != nil {
		return term{code: g.java[name], is: literal(v.Initial).is}
	}
	return term{code: g.java[name], is: object}
}

// lastQuery asks a claim's query. A thread that was never constructed answers as a new one.
func (g *generator) lastQuery(c spec.Call) term {
	target := g.java[c.Target]
	if t := g.Thread(c.Target); t != nil && t.Hidden() {
		target += ".last()"
	}
	return term{code: spell(c, target), is: object}
}
