package types

import "example.com/threadlife/internal/java/syntax"

// Op says what a [Node] does.
type Op uint8

// The kinds of node. Statements and expressions are alike, but for their type.
const (
	Seq        Op = iota // runs Args in order, and gives the last one's value
	Number               // is the constant Number: a boolean, a char, an int, a long or null
	String               // is the constant Text
	ClassOf              // is the Class object of Of
	Load                 // reads Local
	Get                  // reads Field, of Args[0] unless it is static
	Element              // reads Args[0][Args[1]]
	Length               // reads Args[0].length
	Store                // stores Args[1] in the place that Args[0] would read, and gives it
	Compute              // applies Operator to two Args
	If                   // runs Args[1] if Args[0] holds, and else Args[2]
	Call                 // calls Method, with the receiver first in Args
	Dispatch             // calls what the receiver's class has for Method; Of is the receiver's static type
	Allocate             // makes an object of Type, which no constructor has seen yet
	NewArray             // makes an array of Type, with the length Args[0]
	Cast                 // gives Args[0], or throws unless it is null or a Type
	InstanceOf           // asks whether Args[0] is an Of
	Initialize           // initializes the class Of, if that is still to do
	Block                // runs Args[0], which a Jump with this Target leaves
	Loop                 // runs Args[0] again and again
	Jump                 // leaves the block Target
	Return               // returns Args[0], if there is one
	Throw                // throws Args[0]
	Try                  // runs Args[0]; if that throws, it stores the exception in Local and runs Args[1]
	Finally              // runs Args[0], and then Args[1] however that has ended
	Enter                // enters the monitor of Args[0]
	Exit                 // exits the monitor of Args[0]
)

// Node is one piece of a method's code.
type Node struct {
	Op   Op
	At   syntax.Pos
	Type *Type
	Args []*Node

	Number   int64
	Text     syntax.Text
	Operator Operator
	Local    *Local
	Field    *Field
	Method   *Method
	Of       *Type
	Target   *Node
	// Source spells a call that the program has written out.
	Source string

	// erased is all that a run knows of the value's type, where Type comes from a type argument.
	erased *Type
}

// IsConstant reports whether the node is what Java calls a constant expression.
func (n *Node) IsConstant() bool {
	return n.Op == String || n.Op == Number && n.Type.Kind != Bad && !n.Type.IsReference()
}

func constant(t *Type, n int64) *Node { return &Node{Op: Number, Type: t, Number: n} }

func seq(nodes ...*Node) *Node {
	n := &Node{Op: Seq, Type: void, Args: nodes}
	if len(nodes) > 0 {
		last := nodes[len(nodes)-1]
		n.Type, n.erased = last.Type, last.erased
	}
	return n
}

// broken stands for code with a problem. It keeps the parts, so that their problems are found too.
func broken(parts ...*Node) *Node { return seq(append(parts, constant(bad, 0))...) }

func statement(op Op, at syntax.Pos, args ...*Node) *Node {
	return &Node{Op: op, At: at, Type: void, Args: args}
}

func load(l *Local) *Node { return &Node{Op: Load, Type: l.Type, Local: l} }

func store(at syntax.Pos, place, value *Node) *Node {
	return &Node{Op: Store, At: at, Type: place.Type, Args: []*Node{place, value}}
}

func choose(cond, then, otherwise *Node) *Node {
	return &Node{Op: If, Type: then.Type, Args: []*Node{cond, then, otherwise}}
}

func when(cond, then *Node) *Node { return statement(If, syntax.Pos{}, cond, then, seq()) }

func and(a, b *Node) *Node { return choose(a, b, constant(boolean, 0)) }

func not(a *Node) *Node {
	if a.IsConstant() {
		return constant(boolean, 1-a.Number)
	}
	return choose(a, constant(boolean, 0), constant(boolean, 1))
}

func isNull(a *Node) *Node { return compute(a.At, Equal, boolean, a, constant(null, 0)) }

func jump(target *Node) *Node { return &Node{Op: Jump, Type: void, Target: target} }

// block makes an empty Block, so that the jumps in its code can aim at it. [Node.holding] then gives it that code.
func block() *Node { return &Node{Op: Block, Type: void} }

func (n *Node) holding(nodes ...*Node) *Node {
	n.Args = []*Node{seq(nodes...)}
	return n
}

func get(at syntax.Pos, object *Node, f *Field) *Node {
	n := &Node{Op: Get, At: at, Type: f.Type, Field: f}
	if object != nil {
		n.Args = []*Node{object}
	}
	return n
}
