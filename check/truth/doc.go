// Package truth has only tests. They hold the model and the implementation to a table of what
// real JDKs answer when one call is made at a time. docs/tables/calls.md lists the cells left out.
package truth
