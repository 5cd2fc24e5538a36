// Package structure merges three versions of a manifest key by key, where git
// would merge them line by line, and keeps the formatting of our version.
//
// Two new dependencies are no conflict, even on neighbouring lines. Two values
// for one key are, and so is deleting what the other side changed. The package
// does no I/O.
package structure

import "fmt"

// Versions are the three inputs of a merge. Base is empty if both sides added
// the file.
type Versions struct{ Base, Ours, Theirs []byte }

// Format is the syntax of a manifest.
type Format int

const (
	// JSON may have comments and trailing commas, as tsconfig.json does.
	JSON Format = iota + 1
	// GoMod is the syntax of go.mod.
	GoMod
)

// Outcome is a merged file, or what stands in the way of one.
type Outcome struct {
	// Merged is the result if there are no Clashes.
	Merged []byte
	// Clashes names each key that has two values, such as
	// "dependencies.left-pad" or "require example.com/a", in the file's order.
	Clashes []string
	// Rest, if there are clashes, is three versions that differ only in the
	// clashing entries and the punctuation that those need. All else is merged
	// in each, so a line merge of them marks only what a person must decide.
	Rest Versions
}

// Merge combines the changes that the two sides made to the base. It fails if
// a version does not parse or has a key twice; such a file can still be merged
// as text.
func Merge(format Format, v Versions) (Outcome, error) {
	switch format {
	case JSON:
		return jsonSyntax.mergeVersions(v)
	case GoMod:
		return goModSyntax.mergeVersions(v)
	default:
		return Outcome{}, fmt.Errorf("unknown format %d", format)
	}
}

// Same reports whether a and b mean the same, leaving aside layout, comments
// and the order of keys. A file that Merge would refuse is the same as nothing.
func Same(format Format, a, b []byte) bool {
	switch format {
	case JSON:
		return jsonSyntax.same(a, b)
	case GoMod:
		return goModSyntax.same(a, b)
	default:
		return false
	}
}
