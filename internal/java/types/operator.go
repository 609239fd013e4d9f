package types

import "example.com/threadlife/internal/java/syntax"

// Operator is an operation on two numbers. Equal and NotEqual also compare references.
type Operator uint8

// The operators. Those from Equal on give a boolean.
const (
	Add Operator = iota
	Subtract
	Multiply
	Divide
	Remainder
	ShiftLeft
	ShiftRight
	ShiftUnsigned
	And
	Or
	Xor
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

var operators = map[syntax.Operator]Operator{
	"+": Add, "-": Subtract, "*": Multiply, "/": Divide, "%": Remainder, "<<": ShiftLeft, ">>": ShiftRight, ">>>": ShiftUnsigned,
	"&": And, "|": Or, "^": Xor, "==": Equal, "!=": NotEqual, "<": Less, "<=": LessOrEqual, ">": Greater, ">=": GreaterOrEqual,
}

// Throws reports whether the operator divides by zero.
func (op Operator) Throws(b int64) bool { return b == 0 && (op == Divide || op == Remainder) }

// Apply computes a result of some kind, and wraps it as Java does.
func (op Operator) Apply(result Kind, a, b int64) (n int64) {
	distance := b & 63
	if result == Int {
		distance &= 31
	}
	switch op {
	case Add:
		n = a + b
	case Subtract:
		n = a - b
	case Multiply:
		n = a * b
	case Divide:
		n = a / b
	case Remainder:
		n = a % b
	case ShiftLeft:
		n = a << distance
	case ShiftRight:
		n = a >> distance
	case ShiftUnsigned:
		if result == Int {
			a = int64(uint32(a))
		}
		n = int64(uint64(a) >> distance)
	case And:
		n = a & b
	case Or:
		n = a | b
	case Xor:
		n = a ^ b
	case Equal, NotEqual:
		return Truth(a == b == (op == Equal))
	case Less, GreaterOrEqual:
		return Truth(a < b == (op == Less))
	case Greater, LessOrEqual:
		return Truth(a > b == (op == Greater))
	}
	if result == Int {
		return int64(int32(n))
	}
	if result == Char {
		return int64(uint16(n))
	}
	return n
}

// Truth is how a boolean is kept.
func Truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func compute(at syntax.Pos, op Operator, result *Type, a, b *Node) *Node {
	switch {
	case a.Op == String && b.Op == String:
		return constant(boolean, Truth(a.Text == b.Text == (op == Equal)))
	case a.IsConstant() && b.IsConstant() && !op.Throws(b.Number):
		return constant(result, op.Apply(result.Kind, a.Number, b.Number))
	}
	return &Node{Op: Compute, At: at, Type: result, Operator: op, Args: []*Node{a, b}}
}

// promoted is the type in which Java computes with two numbers.
func promoted(a, b *Type) *Type {
	if a == long || b == long {
		return long
	}
	return integer
}

func (c *checker) binary(at syntax.Pos, spelled syntax.Operator, x, y *Node) *Node {
	op, arithmetic := operators[spelled]
	a, b := x.Type.unboxed(), y.Type.unboxed()
	numbers, booleans := a.isNumeric() && b.isNumeric(), a == boolean && b == boolean
	equality := op == Equal || op == NotEqual
	switch {
	case a.Kind == Bad || b.Kind == Bad:
		return broken(x, y)
	case a == void || b == void:
	case !arithmetic && booleans:
		return c.shortCircuit(spelled == "&&", c.convert(at, x, boolean), c.convert(at, y, boolean))
	case !arithmetic:
	case op == Add && (c.isString(a) || c.isString(b)):
		return c.concatenate(at, x, y)
	case equality && x.Type.IsReference() && y.Type.IsReference() && mayBe(x.Type, y.Type):
		return compute(at, op, boolean, x, y)
	case numbers && op >= Equal || booleans && (equality || op >= And && op <= Xor):
		return compute(at, op, boolean, c.convert(at, x, a), c.convert(at, y, b))
	case numbers && op >= ShiftLeft && op <= ShiftUnsigned:
		return compute(at, op, promoted(a, a), c.convert(at, x, a), c.convert(at, y, b))
	case numbers:
		return compute(at, op, promoted(a, b), c.convert(at, x, a), c.convert(at, y, b))
	}
	return c.fail(at, "bad operand types for binary operator '%s': %s and %s", spelled, x.Type, y.Type)
}

func (c *checker) shortCircuit(both bool, x, y *Node) *Node {
	switch {
	case x.IsConstant() && y.IsConstant() && both:
		return constant(boolean, x.Number&y.Number)
	case x.IsConstant() && y.IsConstant():
		return constant(boolean, x.Number|y.Number)
	case both:
		return and(x, y)
	}
	return choose(x, constant(boolean, 1), y)
}

func (c *checker) unary(x *syntax.Unary) *Node {
	if x.Op == "++" || x.Op == "--" {
		return c.update(x.Pos, x.X, x.Op[:1], func() *Node { return constant(integer, 1) }, x.Postfix)
	}
	operand := c.value(x.X, nil)
	switch t := operand.Type.unboxed(); {
	case t.Kind == Bad:
		return operand
	case x.Op == "!" && t == boolean:
		return not(c.convert(x.Pos, operand, boolean))
	case x.Op == "~" && t.isNumeric():
		return c.binary(x.Pos, "^", operand, constant(integer, -1))
	case x.Op != "!" && t.isNumeric():
		return c.binary(x.Pos, x.Op, constant(integer, 0), operand)
	}
	return c.fail(x.Pos, "bad operand type %s for unary operator '%s'", operand.Type, x.Op)
}
