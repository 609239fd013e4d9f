// Package set treats a short slice as a set that keeps its order.
package set

import (
	"slices"
	"strings"
)

// Add appends the items that the set lacks.
func Add[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// Overlap reports whether two sets have an item in common.
func Overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

// All reports whether something holds for every item.
func All[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Names lists the name of each item, in order.
func Names[T any](items []T, name func(T) string) (all []string) {
	for _, item := range items {
		all = append(all, name(item))
	}
	return all
}

// Join is [strings.Join] for any type of string.
func Join[S ~string](words []S, separator string) string {
	return strings.Join(Names(words, func(word S) string { return string(word) }), separator)
}
