package syntax

// Stmt is a statement. A [Class] and a [Switch] are statements too.
type Stmt interface{ Place() Pos }

// The statements. A while loop is a [For] with only a condition.
type (
	// Block is some statements in braces. End is the place of the closing one.
	Block struct {
		Pos
		List []Stmt
		End  Pos
	}
	// Declare declares locals.
	Declare struct {
		Pos
		Variables []*Variable
	}
	// Evaluate is an expression used as a statement.
	Evaluate struct {
		Pos
		X Expr
	}
	// If may lack Else.
	If struct {
		Pos
		Cond       Expr
		Then, Else Stmt
	}
	// For may lack any part but Body. In a do loop, TestsLast is set.
	For struct {
		Pos
		Init, Update []Stmt
		Cond         Expr
		Body         Stmt
		TestsLast    bool
	}
	// ForEach is for (Variable : X) Body.
	ForEach struct {
		Pos
		Variable *Variable
		X        Expr
		Body     Stmt
	}
	// Labeled is Label: Body.
	Labeled struct {
		Pos
		Label string
		Body  Stmt
	}
	// Jump leaves a statement. Label and X are there only where Java has them.
	Jump struct {
		Pos
		Kind  JumpKind
		Label string
		X     Expr
	}
	// Lock is synchronized (X) Body.
	Lock struct {
		Pos
		X    Expr
		Body *Block
	}
	// Try has its resources as variables. One that only names a variable has no name of its own.
	Try struct {
		Pos
		Resources     []*Variable
		Body, Finally *Block
		Catches       []Catch
	}
	// Assert may lack Message.
	Assert struct {
		Pos
		Cond, Message Expr
	}
	// Switch is a statement or an expression.
	Switch struct {
		Pos
		X     Expr
		Cases []*Case
	}
)

// JumpKind is the keyword of a [Jump].
type JumpKind string

// The kinds of jump.
const (
	Break    JumpKind = "break"
	Continue JumpKind = "continue"
	Return   JumpKind = "return"
	Throw    JumpKind = "throw"
	Yield    JumpKind = "yield"
)

// Catch is one catch clause.
type Catch struct {
	Variable *Variable
	Types    []*Type
	Body     *Block
}

// Case is one label of a switch, with the statements up to the next.
type Case struct {
	Pos
	Values         []Expr
	Patterns       []*Pattern
	Guard          Expr
	Default, Arrow bool
	Body           []Stmt
}

// IsStatement reports whether an expression may stand alone.
func IsStatement(x Expr) bool {
	switch x := x.(type) {
	case *Call, *New, *Assign:
		return true
	case *Unary:
		return x.Op == "++" || x.Op == "--"
	}
	return false
}

// Walk visits a statement and those in it, but none that stands in an expression or a class.
func Walk(s Stmt, visit func(Stmt)) {
	var inner []Stmt
	switch s := s.(type) {
	case nil:
		return
	case *Block:
		inner = s.List
	case *If:
		inner = []Stmt{s.Then, s.Else}
	case *For:
		inner = []Stmt{s.Body}
	case *ForEach:
		inner = []Stmt{s.Body}
	case *Labeled:
		inner = []Stmt{s.Body}
	case *Lock:
		inner = []Stmt{s.Body}
	case *Try:
		inner = []Stmt{s.Body}
		for _, c := range s.Catches {
			inner = append(inner, c.Body)
		}
		if s.Finally != nil {
			inner = append(inner, s.Finally)
		}
	case *Switch:
		for _, c := range s.Cases {
			inner = append(inner, c.Body...)
		}
	}
	visit(s)
	for _, each := range inner {
		Walk(each, visit)
	}
}
