// Package tlc has only tests. They hold the TLA+ export, as TLC checks it, to the search.
// They run if THREADLIFE_TLC names a command that starts TLC.
package tlc
