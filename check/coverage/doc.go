// Package coverage has only tests. They hold the built-in scenarios to what the project promises
// of them: that each passes, that they make every call and reach every step of every VM, and that
// each surprising observation and each guarantee is some scenario's claim.
package coverage
