package status

import (
	"fmt"
	"strings"
)

// Comment is what a reviewer has said of one line. It is stored with the verdict.
type Comment struct {
	Path string `json:"path" jsonschema:"from the top of the repository"`
	Line int    `json:"line"`
	// Removed is set if Line counts in the change's base.
	Removed bool   `json:"removed,omitempty" jsonschema:"the line is one that the change removes, and is counted as before it"`
	Text    string `json:"text"`
	// Code is the line, which may have moved by the time that the comment is read.
	Code string `json:"code,omitempty" jsonschema:"the line itself, which is filled in"`
}

// Place says where the comment is, as in src/a.go:12.
func (c Comment) Place() string {
	if c.Removed {
		return fmt.Sprintf("%s, the removed line %d", c.Path, c.Line)
	}
	return fmt.Sprintf("%s:%d", c.Path, c.Line)
}

// Said returns an event's remark, and after it the comments on lines.
func (e *Event) Said() string {
	parts := []string{e.Remark()}
	for _, c := range e.Comments {
		parts = append(parts, c.Place()+"\n    "+c.Code+"\n"+c.Text)
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
