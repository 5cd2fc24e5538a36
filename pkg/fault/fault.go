// Package fault holds the coded errors and warnings that every operation
// returns and every surface renders.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Error is a refusal or a failure. Programs branch on Code, never on the text.
type Error struct {
	Message string `json:"error"`
	Code    Code   `json:"error_code"`
	// Hint is a command that works as printed. Advice in prose goes in Message.
	Hint string `json:"hint"`
	Details
	cause error
}

// Details are the facts behind an Error that a program may want to act on.
type Details struct {
	Mission    string   `json:"mission_slug,omitempty"`
	WP         string   `json:"wp_id,omitempty"`
	WPs        []string `json:"wp_ids,omitempty"`
	Path       string   `json:"path,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	File       string   `json:"file,omitempty"`
	Line       int      `json:"line,omitempty"`
	Workspace  string   `json:"workspace_path,omitempty"`
	Agent      string   `json:"agent,omitempty"`
	Candidates []string `json:"candidates,omitempty"`
	// Prompt is a file with instructions for whoever deals with the error.
	Prompt string `json:"prompt_file,omitempty"`
	// Output is the end of what a child program printed; OutputFile has all of it.
	Output     string `json:"output,omitempty"`
	OutputFile string `json:"output_file,omitempty"`
	// Problems lists every problem when several were found in one pass.
	Problems []Problem `json:"problems,omitempty"`
}

// New returns an Error with a formatted message. The format may wrap with %w.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Bug returns the Error for a panic that is being recovered from.
func Bug(recovered any) *Error {
	return New(Failed, "this is a bug in git kitty; please report it: %v\n%s", recovered, debug.Stack())
}

// InFile returns an Error about a place in a file. Line 0 means the whole file.
func InFile(code Code, file string, line int, format string, args ...any) *Error {
	e := New(code, format, args...)
	e.Message = place(file, line) + e.Message
	return e.With(Details{File: file, Line: line})
}

// Try sets the command that leads out of the error.
func (e *Error) Try(command string) *Error {
	e.Hint = command
	return e
}

// Suggest names the known word that is nearest to a mistyped one, if any is near.
func (e *Error) Suggest(typed string, known []string) *Error {
	if meant := text.Nearest(typed, known); meant != "" {
		e.Message, e.Candidates = e.Message+"; did you mean "+meant+"?", []string{meant}
	}
	return e
}

// With sets the details.
func (e *Error) With(d Details) *Error {
	e.Details = d
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// Is reports whether err is, or wraps, an Error with the given code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// From gives any error a code, keeping the words that callers wrapped it in.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		whole := *e
		whole.Message = err.Error()
		return &whole
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return New(DiskFull, "%w; free some space and run the command again", err).Try("df -h .")
	case errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		return New(NotWritable, "%w; this command needs to write to the repository", err).
			Try(`ls -ld . "$(git rev-parse --git-common-dir)"`)
	}
	return New(Failed, "%w", err)
}

func place(file string, line int) string {
	switch {
	case file == "":
		return ""
	case line == 0:
		return file + ": "
	}
	return fmt.Sprintf("%s:%d: ", file, line)
}
