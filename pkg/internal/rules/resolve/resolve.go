// Package resolve says how a file that both sides of a merge have changed is put together.
package resolve

import (
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/structure"
	"github.com/git-kitty/git-kitty/pkg/ownership"
)

// Method is a way to merge a file. The values are typed in the config, and stored in the log.
type Method string

// The methods.
const (
	// Text is git's own merge, line by line.
	Text Method = "text"
	// Structure merges JSON or a go.mod key by key.
	Structure Method = "structure"
	// Union keeps the lines of both sides, but for those that one of them has removed.
	Union Method = "union"
	// Command has a program write the file again.
	Command Method = "command"
	// Driver is a merge driver that the project has given git. No Rule names it.
	Driver Method = "driver"
)

// Rule gives the files that a pattern matches their method.
type Rule struct {
	Pattern string
	Method  Method
	// Command is the line for a shell, if that is the method.
	Command string
}

// Rules are the config's, in its order.
type Rules []Rule

var builtIn = Rules{
	{Pattern: "**/package.json", Method: Structure},
	{Pattern: "**/go.mod", Method: Structure},
}

// For returns the rule of a path. As in .gitattributes, the last that matches holds.
func (rules Rules) For(file string) Rule {
	for _, rule := range slices.Backward(slices.Concat(builtIn, rules)) {
		if ownership.NewManifest(rule.Pattern).Owns(file) {
			return rule
		}
	}
	return Rule{Method: Text}
}

// Attribute is what git's attributes say of merging a file.
type Attribute int

// The attributes.
const (
	Plain Attribute = iota
	// Unmergeable is for a file that is marked binary or -merge.
	Unmergeable
	// HasDriver is for one with merge=union, or with a driver that git's config defines.
	HasDriver
)

// Under returns the rule that applies once git's attributes have had their say.
// A driver comes first. A file that may not be merged can still be written again.
func (rule Rule) Under(attribute Attribute) Rule {
	switch {
	case attribute == HasDriver:
		return Rule{Method: Driver}
	case attribute == Unmergeable && rule.Method != Command:
		return Rule{Method: Text}
	}
	return rule
}

// Format returns the syntax in which Structure reads a file.
func Format(file string) structure.Format {
	if path.Base(file) == "go.mod" {
		return structure.GoMod
	}
	return structure.JSON
}
