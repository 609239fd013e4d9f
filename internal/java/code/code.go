// Package code compiles the part of a program that can be reached to a register machine's instructions.
//
// Each method has registers of its own: first its locals, then those for the parts of expressions.
// A finally block is written out on each way that leads through it. Which registers are live at each
// instruction is known, so a state keeps no value that can no longer be read.
package code

import (
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
)

// Opcode says what an [Instruction] does.
type Opcode uint8

// The opcodes. A, B and C stand for the registers of those numbers.
const (
	Set        Opcode = iota // A = Number
	Literal                  // A = the string or the Class object that Node names
	Move                     // A = B
	Line                     // a line of the user's source begins, or with Number 1 goes on after a call
	Bind                     // A = B, where A is a variable that the program has named
	Compute                  // A = B op C
	Jump                     // go to Target
	JumpUnless               // go to Target unless B
	Catch                    // A = the exception that has led here
	Get                      // A = B.Field
	Put                      // B.Field = C
	Load                     // A = B[C]
	Store                    // B[C] = A
	Length                   // A = B.length
	Call                     // A = Method(B, and the registers after it)
	Dispatch                 // the same, with what B's class has for the selector Number
	New                      // A = an object of Class
	NewArray                 // A = an array of Class, with the length B
	Cast                     // throw unless B is null or a Class
	InstanceOf               // A = B instanceof Class
	Initialize               // run the initializer of Class, if that is still to do
	Enter                    // enter the monitor of B
	Exit                     // exit the monitor of B
	Return                   // return B
	Throw                    // throw B
	fallOff                  // the end of the code, which no run may reach
)

// None stands for no register and for no place in the code. A static field's B is None.
const None = -1

// Instruction is one instruction.
type Instruction struct {
	Op      Opcode
	A, B, C int32
	// Handler is the Catch to which an exception leads.
	Target, Handler int32
	// Line is 0 in code that the user has not written.
	Line   int32
	Number int64
	Node   *types.Node
	Method *Method
	Class  *Class
	Field  *Field
}

// Method is a compiled method.
type Method struct {
	*types.Method
	ID   int
	Code []Instruction
	// Arity counts the parameters, with this.
	Arity, Registers int
	// Written says that it is the user's own code.
	Written bool

	live []registers
}

// Class is a class, or the type of some arrays.
type Class struct {
	*types.Type
	ID int
	// Fields has those of an instance, with the inherited ones first.
	Fields, Statics []*Field
	// Elem is set for an array of references.
	Elem *Class
	// Initializer is nil if the class needs none.
	Initializer *Method
	// Methods has what each selector runs on an instance.
	Methods []*Method
	// Thread says that it is Thread or a subclass.
	Thread bool

	instantiated bool
}

// Field is a field with its place in an object, or among its class's statics.
type Field struct {
	*types.Field
	Owner *Class
	Index int32
	// Plain says that accesses may race, and Volatile that each is a step.
	Plain, Volatile bool
}

// Program is all that a run can reach.
type Program struct {
	Methods []*Method
	Classes []*Class
	// Roots has the library's methods that the machine itself calls, by names such as Thread.main.
	Roots map[string]*Method
	// Object, String, Class and Thread are the classes that the machine itself makes objects of.
	Object, String, Class, Thread *Class
	// Main is the user's method at which a run begins.
	Main *types.Method
	// Reached has the names of the library's methods that a run may call, such as Thread.getState.
	Reached map[string]bool
}

// MayRace reports whether a class's own code accesses plain memory. The models of thread-safe classes do not.
func MayRace(c *types.Class) bool {
	return !c.Library || c.Package() == "java.util" || c.Name == "StringBuilder"
}

func newField(f *types.Field, owner *Class, index int) *Field {
	shared := MayRace(f.Class) && !f.Synthetic
	unchanging := f.Has(syntax.Final) && (f.Has(syntax.Static) || f.Class.Library)
	return &Field{f, owner, int32(index), shared && !unchanging && !f.Has(syntax.Volatile), shared && f.Has(syntax.Volatile)}
}
