package spec

import (
	"strings"

	"example.com/threadlife/internal/lex"
)

// Operator is the kind of an [Expr].
type Operator uint8

// The operators. Plus and Minus are exact; a scenario puts a Byte around each.
const (
	Literal  Operator = iota // Value
	Name                     // Name: a register, a variable, or a field such as t.eetop
	Function                 // Name(Args...), in a protocol: old(t.eetop), t.isAlive()
	Query                    // Call, in a claim
	Not
	Byte // its argument, which it is an error to find outside 0 to 255
	And
	Or
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Plus
	Minus
	Choose // Args[0] ? Args[1] : Args[2]
)

var spellings = [...]string{
	Not: "!", And: "&&", Or: "||", Equal: "==", NotEqual: "!=",
	Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", Plus: "+", Minus: "-", Choose: "?",
}

// String is the operator's spelling in Java and C.
func (op Operator) String() string { return spellings[op] }

// Apply computes a unary or binary operator; a unary one ignores b. It is total: only true is
// true, what is not a number counts as 0 in a sum, and is neither less nor greater than anything.
func (op Operator) Apply(a, b Value) Value {
	switch op {
	case Not:
		return Bool(a != True)
	case And:
		return Bool(a == True && b == True)
	case Or:
		return Bool(a == True || b == True)
	case Equal:
		return Bool(a == b)
	case NotEqual:
		return Bool(a != b)
	}
	x, xIsNumber := a.Int()
	y, yIsNumber := b.Int()
	switch op {
	case Byte:
		return Int(min(max(x, 0), 255)) // the search refuses a scenario in which this matters
	case Plus:
		return Int(x + y)
	case Minus:
		return Int(x - y)
	}
	return Bool(xIsNumber && yIsNumber &&
		(op == Less && x < y || op == LessEqual && x <= y || op == Greater && x > y || op == GreaterEqual && x >= y))
}

// Eval computes the operator, and asks operand for the value of each that it needs. Scenarios,
// invariants and compiled steps are all evaluated by it, and differ only in their leaves.
func (op Operator) Eval(operand func(i int) Value) Value {
	switch first := operand(0); {
	case op == Not || op == Byte:
		return op.Apply(first, None)
	case op == Choose && first != True:
		return operand(2)
	case op == Choose:
		return operand(1)
	default:
		return op.Apply(first, operand(1))
	}
}

// Expr is an expression of a scenario, an invariant or a step.
type Expr struct {
	Op    Operator
	Value Value
	Name  string
	Call  Call
	Args  []*Expr

	at lex.Position // of a name, a call or a number
}

// Eval computes the expression. It asks read for each name, function and query, by its spelling.
func (e *Expr) Eval(read func(name string) Value) Value {
	switch e.Op {
	case Literal:
		return e.Value
	case Name, Function, Query:
		return read(e.String())
	default:
		return e.Op.Eval(func(i int) Value { return e.Args[i].Eval(read) })
	}
}

// Walk visits e and everything in it, left to right.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// String spells the expression, with every nested operation in parentheses.
func (e *Expr) String() string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = arg.String(); arg.Op >= And && e.Op != Function && e.Op != Byte {
			args[i] = "(" + args[i] + ")"
		}
	}
	switch e.Op {
	case Literal:
		return string(e.Value)
	case Name:
		return e.Name
	case Function:
		return e.Name + "(" + strings.Join(args, ", ") + ")"
	case Query:
		return e.Call.String()
	case Not:
		return "!" + args[0]
	case Byte:
		return args[0]
	case Choose:
		return args[0] + " ? " + args[1] + " : " + args[2]
	default:
		return args[0] + " " + e.Op.String() + " " + args[1]
	}
}

// Formula is the text of an expression in a protocol or an invariant.
type Formula string

// Parse reads the formula. What its names mean is left to the protocol.
func (f Formula) Parse() (e *Expr, err error) {
	defer lex.Catch(&err)
	p := newParser("", "("+string(f)+")")
	e = p.Operand()
	p.Expect(lex.EndOfFile)
	return e, nil
}
