// Package scenarios holds the built-in scenarios, one .threads file each.
package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"example.com/threadlife/spec"
)

//go:embed *.threads
var files embed.FS

const extension = ".threads"

func names() (all []string) {
	entries, _ := files.ReadDir(".") // an embedded root always lists
	for _, entry := range entries {
		all = append(all, strings.TrimSuffix(entry.Name(), extension))
	}
	return all
}

// All returns the built-in scenarios, by name.
func All() (all []*spec.Scenario) {
	for _, name := range names() {
		all = append(all, Must(name))
	}
	return all
}

// Must returns the built-in scenario of that name, and panics if there is none.
func Must(name string) *spec.Scenario {
	s, err := parse(files.Open, name+extension)
	if err != nil {
		panic(err)
	}
	return s
}

// Load returns the scenario in the file of that name, or else the built-in one.
func Load(name string) (*spec.Scenario, error) {
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		if s, err := parse(files.Open, name+extension); err == nil {
			return s, nil
		}
	}
	s, err := parse(func(name string) (fs.File, error) { return os.Open(name) }, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a file nor a built-in scenario (\"threadlife list\" shows those)%s", name, spec.Suggest(name, names()))
	}
	return s, err
}

func parse(open func(string) (fs.File, error), name string) (*spec.Scenario, error) {
	f, err := open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return spec.ParseScenario(name, f)
}
