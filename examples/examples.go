// Package examples lets the playground offer some of the examples in this folder without a copy of them.
package examples

import "embed"

// Files has those examples, by their paths in this folder.
//
//go:embed patch/profiler.protocol cpython/cpython.protocol cpython/double-start.threads
var Files embed.FS
