package flat

import "fmt"

type refusal struct{ error }

// Refuse gives up on a program, and unwinds to a deferred [Recover].
func Refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// Recover turns a [Refuse] into an error, which begins with the context.
func Recover(err *error, context func() string) {
	switch caught := recover().(type) {
	case nil:
	case refusal:
		*err = fmt.Errorf("%s: %w", context(), caught.error)
	default:
		panic(caught)
	}
}
