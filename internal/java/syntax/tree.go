// Package syntax parses Java. It reads the whole language, up to Java 25, and not only the subset,
// so that a later stage can refuse what lies outside by its name. Annotations are read and dropped.
package syntax

import "slices"

// Pos is a place in a file. Both numbers count from 1.
type Pos struct{ Line, Column int32 }

// Place lets every node that embeds a Pos say where it stands.
func (p Pos) Place() Pos { return p }

// File is one source file.
type File struct {
	Package string
	Imports []Import
	Classes []*Class
	// Compact says that the members stand outside any class. Classes then has the one that Java implies.
	Compact bool
}

// Import is one import. Its name ends in ".*" if it is on demand.
type Import struct {
	Name           string
	Static, Module bool
}

// Modifiers is a set of the words that can stand before a declaration.
type Modifiers uint16

// The modifiers that matter to a run.
const (
	Public Modifiers = 1 << iota
	Protected
	Private
	Static
	Final
	Abstract
	Native
	Synchronized
	Volatile
)

// Has reports whether any of some modifiers is present.
func (m Modifiers) Has(some Modifiers) bool { return m&some != 0 }

// ClassKind is the keyword that declares a class.
type ClassKind string

// The kinds of class. An annotation's declaration counts as an interface.
const (
	Ordinary  ClassKind = "class"
	Interface ClassKind = "interface"
	Enum      ClassKind = "enum"
	Record    ClassKind = "record"
)

// Class declares a class of any kind. An anonymous one has no name.
type Class struct {
	Pos
	Modifiers
	Kind       ClassKind
	Name       string
	TypeParams []TypeParam
	Extends    *Type
	Implements []*Type
	Components []*Variable
	// Constants has an enum's constants. The Init of each is a [New] without a type.
	Constants []*Variable
	Fields    []*Variable
	Methods   []*Method
	Classes   []*Class
	// Initializers has the fields that have a first value and the initializer blocks, in order.
	Initializers []Initializer

	body []token
}

// Mentions reports whether a word stands anywhere in the class's body.
func (c *Class) Mentions(word string) bool {
	return slices.ContainsFunc(c.body, func(t token) bool { return t.kind == identifier && t.text == word })
}

// Initializer is a field with a first value, or else a block.
type Initializer struct {
	Static bool
	Field  *Variable
	Body   *Block
}

// TypeParam declares a type variable.
type TypeParam struct {
	Name   string
	Bounds []*Type
}

// Type is a type as it is spelled. An array has only Elem, and a wildcard is named "?" and has its bound in Args.
type Type struct {
	Pos
	Name    string
	Args    []*Type
	Diamond bool
	Elem    *Type
	// Outer is the Outer<A> of Outer<A>.Inner.
	Outer *Type
}

// Variable declares a field, a parameter or a local. A lambda's parameter may have no type.
type Variable struct {
	Pos
	Modifiers
	Type *Type
	Name string
	Init Expr
}

// Constructor is the name of every constructor.
const Constructor = "<init>"

// Method declares a method or a constructor.
type Method struct {
	Pos
	Modifiers
	TypeParams []TypeParam
	Result     *Type
	Name       string
	Params     []*Variable
	Throws     []*Type
	Body       *Block
	// Compact marks a record's constructor that has no list of parameters.
	Varargs, Compact bool
}

// Expr is an expression.
type Expr interface{ Place() Pos }

// LiteralKind is the type of a [Literal].
type LiteralKind uint8

// The kinds of literal.
const (
	IntLiteral LiteralKind = iota + 1
	LongLiteral
	FloatLiteral
	CharLiteral
	BoolLiteral
	TextLiteral
	NullLiteral
)

// The expressions. The words this, super and class count as names, so this(1) is a [Call].
type (
	// Literal has its value in Number, or in Text.
	Literal struct {
		Pos
		Kind   LiteralKind
		Number int64
		Text   Text
	}
	// Name is one word.
	Name struct {
		Pos
		Name string
	}
	// Select is X.Name.
	Select struct {
		Pos
		X    Expr
		Name string
	}
	// Call is X.Name(Args), where X may be nil. Source is how it is spelled.
	Call struct {
		Pos
		X            Expr
		Name, Source string
		TypeArgs     []*Type
		Args         []Expr
	}
	// New is Outer.new Type(Args) Body, where Outer and Body may be nil.
	New struct {
		Pos
		Outer Expr
		Type  *Type
		Args  []Expr
		Body  *Class
	}
	// NewArray has either Sizes or Elements. A bare list in braces has no Type.
	NewArray struct {
		Pos
		Type            *Type
		Sizes, Elements []Expr
	}
	// Index is X[Index].
	Index struct {
		Pos
		X, Index Expr
	}
	// Unary is Op X, or X Op.
	Unary struct {
		Pos
		Op      Operator
		X       Expr
		Postfix bool
	}
	// Binary is X Op Y.
	Binary struct {
		Pos
		Op   Operator
		X, Y Expr
	}
	// Assign is X Op= Y. A plain assignment has no Op.
	Assign struct {
		Pos
		Op   Operator
		X, Y Expr
	}
	// Conditional is If ? Then : Else.
	Conditional struct {
		Pos
		If, Then, Else Expr
	}
	// Cast is (Type) X. Of an intersection it keeps the first type.
	Cast struct {
		Pos
		Type *Type
		X    Expr
	}
	// InstanceOf is X instanceof Pattern.
	InstanceOf struct {
		Pos
		X       Expr
		Pattern *Pattern
	}
	// Lambda has either a Value or a Body.
	Lambda struct {
		Pos
		Params []*Variable
		Value  Expr
		Body   *Block
	}
	// Reference is X::Name.
	Reference struct {
		Pos
		X    Expr
		Name string
	}
)

// Operator is an operator as Java spells it.
type Operator string

// Pattern tests for a type. It may bind a name, or take a record apart.
type Pattern struct {
	Variable
	Record bool
	Parts  []*Pattern
}
