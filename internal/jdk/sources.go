package jdk

import "embed"

// patcher is the source of the class with which each harness puts gates into class files.
//
//go:embed Patcher.java
var patcher string

// Sources has the files of a harness, and the class that all harnesses share, by their names.
func Sources(harness embed.FS, dir string) map[string]string {
	sources := map[string]string{"Patcher.java": patcher}
	entries, _ := harness.ReadDir(dir) // it is embedded, and named by a constant
	for _, entry := range entries {
		text, _ := harness.ReadFile(dir + "/" + entry.Name())
		sources[entry.Name()] = string(text)
	}
	return sources
}
