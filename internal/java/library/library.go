// Package library has the models of the JDK's classes, which are written in the subset itself.
//
// They follow the JDK's documentation, and share no code with it. Model.java lists the few
// primitives that they stand on. A member that is not public is hidden from programs, and the
// classes need no imports among themselves.
package library

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"example.com/threadlife/internal/java/syntax"
)

//go:embed java
var sources embed.FS

// Files is the library, parsed.
var Files = sync.OnceValue(func() []*syntax.File { return Edited(func(_, source string) string { return source }) })

// Edited parses the library after a change to its sources, as a test does that seeds a defect.
func Edited(edit func(file, source string) string) (files []*syntax.File) {
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := sources.ReadFile(path)
		file, problem := syntax.Parse("", edit(entry.Name(), string(source)))
		if problem != nil {
			return fmt.Errorf("%s:%w", path, problem)
		}
		files = append(files, file)
		return err
	})
	if err != nil {
		panic(err) // the sources are embedded, and every test parses them
	}
	return files
}
