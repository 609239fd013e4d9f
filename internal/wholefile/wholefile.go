// Package wholefile writes output files whole or not at all.
package wholefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Write replaces the file with what fill writes. If anything fails, the file stays as it was.
// A link stays a link, and a stream is added to.
func Write(path string, fill func(io.Writer) error) error {
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return err
	}
	if err := Check(path); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if _, notThere := os.Lstat(path); notThere != nil {
		target, err = path, nil
	}
	// A link to nothing has nothing to lose.
	if err != nil || IsStream(path) {
		return failure(path, add(path, content.Bytes()))
	}
	return failure(path, maybe.WriteFile(target, content.Bytes(), 0o666))
}

// Check fails if it is plain already that Write would.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err = os.Stat(filepath.Dir(path))
	case err != nil || IsStream(path):
	case info.IsDir():
		err = errors.New("it is a folder")
	case info.Mode().Perm()&0o222 == 0: // a rename would not ask, and nor would root
		err = errors.New("it is read-only")
	default:
		err = add(path, nil)
	}
	return failure(path, err)
}

// IsStream reports whether a path names a device, a pipe, or a descriptor that the shell has opened.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") || strings.HasPrefix(path, "/dev/std")
}

func add(path string, content []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if closing := f.Close(); err == nil {
		err = closing
	}
	return err
}

// failure names the file that the user gave, where the cause may name a temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
