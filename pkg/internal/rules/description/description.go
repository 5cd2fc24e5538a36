// Package description writes our part of a pull request's description, and leaves people's part alone.
package description

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// Content is what our part says. Its texts are users', and do not become markup.
type Content struct {
	// Purpose has a paragraph in each entry.
	Purpose      []string
	Requirements []plan.Requirement
	// Stack is the requests that build on each other, lowest first. It is empty for one that stands alone.
	Stack []Entry
	// Review and Tests are a sentence each, or empty.
	Review, Tests string
}

// Entry is a request in a stack.
type Entry struct {
	// Link is how the forge refers to it, such as #12, or else its branch.
	Link, Title    string
	IsThis, Merged bool
}

// Markdown returns the text.
func (c Content) Markdown() string {
	var parts []string
	for _, paragraph := range c.Purpose {
		if strings.TrimSpace(paragraph) != "" {
			parts = append(parts, asText(paragraph))
		}
	}
	section := func(heading string, lines ...string) {
		if body := strings.Join(lines, "\n"); body != "" {
			parts = append(parts, "### "+heading, body)
		}
	}
	var requirements, stack []string
	for _, r := range c.Requirements {
		requirements = append(requirements, strings.TrimSuffix("- "+asText(r.ID+": "+r.Text), ":"))
	}
	for _, entry := range c.Stack {
		stack = append(stack, entry.line())
	}
	section("Requirements", requirements...)
	section("Stack", stack...)
	section("Review", asText(c.Review))
	section("Tests", asText(c.Tests))
	return strings.Join(parts, "\n\n")
}

func (e Entry) line() string {
	line := "1. " + e.Link + " " + text.Markdown(e.Title)
	switch {
	case e.IsThis:
		return line + " **(this one)**"
	case e.Merged:
		return line + " (merged)"
	}
	return line
}

// asText also escapes what is special only at the start of a line. GitLab runs a line such as /merge as a command.
func asText(s string) string {
	escaped := text.Markdown(s)
	if strings.IndexAny(escaped, "/#") == 0 {
		return `\` + escaped
	}
	return escaped
}

// FirstParagraph returns the first of a Markdown text that is prose: no heading, list, table, comment or code.
func FirstParagraph(markdown string) string {
	for paragraph := range strings.SplitSeq(markdown, "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if strings.HasPrefix(paragraph, "```") { // that may have empty lines of its own
			return ""
		}
		if paragraph != "" && strings.IndexAny(paragraph, "#-*|<>") != 0 {
			return paragraph
		}
	}
	return ""
}

// Our part stands between two comments. The first has a sum of it, by which an edit shows.
var ourPart = regexp.MustCompile(`(?s)<!-- git kitty ([0-9a-f]{8}) -->(.*?)<!-- end of git kitty -->`)

func marked(ours string) string {
	return "<!-- git kitty " + sum(ours) + " -->\n" + ours + "\n<!-- end of git kitty -->"
}

// sum ignores white space, since a forge's editor changes the line ends.
func sum(s string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(strings.Fields(s), " "))))
}

// New returns the description of a new request. The project's template, if any, is left for people to fill in.
func New(ours, template string) string {
	return strings.TrimSpace(marked(ours) + "\n\n" + strings.TrimSpace(template))
}

// Update returns a description with our part brought up to date. If somebody has edited or removed that part, it stays as it is.
func Update(description, ours string) string {
	at := ourPart.FindStringSubmatchIndex(description)
	if at == nil {
		return description
	}
	written, present := description[at[2]:at[3]], description[at[4]:at[5]]
	if written != sum(present) || written == sum(ours) {
		return description
	}
	return description[:at[0]] + marked(ours) + description[at[1]:]
}
