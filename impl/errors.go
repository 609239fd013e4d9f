package impl

import (
	"errors"

	"example.com/threadlife/spec"
)

// Exception is a Java exception, by its simple name. Test for one with [errors.Is].
type Exception spec.Value

func (e Exception) Error() string { return string(e) }

// What the calls throw. ErrAttach stands for JNI_ERR.
const (
	ErrAttach              = Exception(spec.JNIError)
	ErrIllegalArgument     = Exception(spec.IllegalArgument)
	ErrIllegalMonitorState = Exception(spec.IllegalMonitorState)
	ErrIllegalState        = Exception(spec.IllegalState)
	ErrIllegalThreadState  = Exception(spec.IllegalThreadState)
	ErrInterrupted         = Exception(spec.Interrupted)
	ErrNoSuchMethod        = Exception(spec.NoSuchMethod)
	ErrNullPointer         = Exception(spec.NullPointer)
	ErrOutOfMemory         = Exception(spec.OutOfMemory)
	ErrThreadDeath         = Exception(spec.ThreadDeath)
	ErrUnsupported         = Exception(spec.UnsupportedOperation)
)

// ErrClosed says that the VM has exited or was closed.
var ErrClosed = errors.New("the VM has exited")
