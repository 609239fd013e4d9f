package exercises

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/library"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
)

// solution is a student's code, compiled with the test. Each of its rules says what breaks it, or else nothing.
type solution struct {
	*java.Program
	// lines counts those that come before the test.
	lines int
}

// instructions has all of the student's code that a run can reach.
func (s solution) instructions() iter.Seq[code.Instruction] {
	return func(yield func(code.Instruction) bool) {
		for _, method := range s.Code.Methods {
			for _, in := range method.Code {
				// The code of a method reference has no lines of its own.
				in.Line = cmp.Or(in.Line, method.Class.Line)
				if !method.Class.Library && int(in.Line) <= s.lines && !yield(in) {
					return
				}
			}
		}
	}
}

// callee is the method that an instruction calls by name, or nil.
func callee(in code.Instruction) *types.Method {
	if in.Op == code.Call || in.Op == code.Dispatch {
		return in.Node.Method
	}
	return nil
}

// shadowing finds a declaration that changes what the test's words mean.
func (s solution) shadowing() string {
	file, _ := syntax.Parse(s.Name(), s.Source) // it has been compiled
	if file.Compact {
		return "Put each method and field inside a class."
	}
	test := file.Classes[len(file.Classes)-1]
	for _, class := range file.Classes {
		if test.Mentions(class.Name) && belongsToJDK(class.Name) {
			return fmt.Sprintf("Give your class %s another name, since the test uses that one.", class.Name)
		}
	}
	for _, imported := range file.Imports {
		if slices.ContainsFunc(strings.Split(imported.Name, "."), func(word string) bool { return declares(file, word) }) {
			return fmt.Sprintf("Do without the import of %s, since it applies to the test too.", imported.Name)
		}
	}
	return ""
}

// belongsToJDK reports whether a name is that of a class of the library, or begins the names of its packages.
func belongsToJDK(name string) bool {
	return name == "java" || slices.ContainsFunc(library.Files(), func(f *syntax.File) bool { return declares(f, name) })
}

func declares(file *syntax.File, class string) bool {
	return slices.ContainsFunc(file.Classes, func(c *syntax.Class) bool { return c.Name == class })
}

// meddling finds code that runs instead of the test, or reaches into it. The checker does not enforce private.
func (s solution) meddling() string {
	if int(s.Code.Main.At.Line) <= s.lines {
		return "The run must begin at the test's main, and not at one of your own."
	}
	test := s.Code.Main.Class
	for in := range s.instructions() {
		if method := callee(in); method != nil && method.Class == test || in.Field != nil && in.Field.Class == test {
			return fmt.Sprintf("Line %d uses the class Test, which your code must do without.", in.Line)
		}
	}
	return ""
}

// escaping finds a call that would let a run pass although the test has not come to its end.
func (s solution) escaping() string {
	calls := s.Code.Reached
	switch {
	case calls["System.exit"] || calls["Runtime.halt"]:
		return "Do without exit and halt, since they would end the test before it has checked the goal."
	case calls["Thread.setUncaughtExceptionHandler"] || calls["Thread.setDefaultUncaughtExceptionHandler"] || calls["ThreadBuilder.uncaughtExceptionHandler"]:
		return "Do without a handler of uncaught exceptions, since it would hide a failure and not prevent it."
	}
	return ""
}

// polling finds that the code never waits to be woken. A test could see that only through getState,
// which makes a search ten times as large, and fills a counterexample with the VM's steps.
func (s solution) polling() string {
	for in := range s.instructions() {
		if method := callee(in); method != nil && waitsUntilWoken(method) {
			return ""
		}
	}
	return "Let the thread wait until it is woken, since spinning or a timeout would only hide a missed wake-up."
}

func waitsUntilWoken(m *types.Method) bool {
	names := []string{"wait", "await", "awaitUninterruptibly", "take", "acquire", "acquireUninterruptibly", "park"}
	waits := slices.Contains(names, m.Name) || m.Name == "get" && strings.Contains(m.Class.Name, "Future")
	timed := slices.ContainsFunc(m.Params, func(t *types.Type) bool { return t.Kind == types.Long })
	return m.Class.Library && waits && !timed
}
