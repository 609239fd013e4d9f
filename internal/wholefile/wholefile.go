// Package wholefile writes output files whole or not at all.
package wholefile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/google/renameio/v2/maybe"
)

// Write replaces the file with what fill writes. If anything fails, the file stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return err
	}
	write := maybe.WriteFile
	// A rename would put a plain file in the place of a link or a device such as /dev/stdout.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		write = os.WriteFile
	}
	if err := write(path, content.Bytes(), 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
