package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends an error about a misspelt name: it returns `; did you mean "x"?` for the nearest
// known name, or nothing if none is near.
func Suggest[S ~string](name S, known []S) string {
	const longestName = 100
	if len(name) > longestName || slices.Contains(known, name) {
		return ""
	}
	best, nearest := "", 1+max(2, len(name)/3)
	for _, k := range known {
		d := levenshtein.ComputeDistance(strings.ToLower(string(name)), strings.ToLower(string(k)))
		if d < min(nearest, len(name)) || d == nearest && string(k) < best {
			best, nearest = string(k), d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
