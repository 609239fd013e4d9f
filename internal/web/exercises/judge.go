package exercises

import (
	"example.com/threadlife/internal/java"
	"example.com/threadlife/spec"
)

// Unmet says in one sentence why a result does not solve the exercise. It is empty if it does.
func (e Exercise) Unmet(r *java.Result) string {
	if r.Verdict != spec.Pass {
		return "The checker has not passed it."
	}
	return ""
}
