// Package transcript reads what a coding agent prints: as lines for people, and for how its turn ended.
package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Format is the way in which an agent prints.
type Format string

// The formats. Each but Text is one JSON object to a line.
const (
	Text     Format = "text"
	Claude   Format = "claude"
	Codex    Format = "codex"
	Gemini   Format = "gemini"
	OpenCode Format = "opencode"
	Qwen     Format = "qwen"
)

// Formats returns all of them.
func Formats() []Format { return []Format{Text, Claude, Codex, Gemini, OpenCode, Qwen} }

// HasTokens reports whether the format says how many were used.
func (f Format) HasTokens() bool { return f != Text }

// HasCost reports whether the format says what a turn has cost.
func (f Format) HasCost() bool { return f == Claude || f == OpenCode }

// Summary is what an agent's output says of its turn.
type Summary struct {
	// Conversation is the id by which it can be resumed.
	Conversation string
	// Usage is as it was reported. See Spent.
	Usage     usage.Usage
	LastWords string
	// Acted is set once the agent has called a tool.
	Acted bool
	// Failure is set if the agent says that it could not go on.
	Failure *Failure
}

// Failure is an error that ended a turn.
type Failure struct {
	Words string
	// Status is that of the API's answer, or 0 if the agent does not give it.
	Status int
}

// IsPassing reports whether the same request may succeed later. An error of unknown kind is taken to last.
func (f *Failure) IsPassing() bool {
	return f.Status == http.StatusTooManyRequests || f.Status == http.StatusRequestTimeout || f.Status >= http.StatusInternalServerError
}

// Reader reads one turn, a line at a time.
type Reader struct {
	Format Format
	// Dir is where the agent works. Paths in it are shown without it.
	Dir string
	Summary
	lines []string
	// pieces is a message that is still arriving, and unfinished its last line, which is yet to be shown.
	pieces, unfinished string
	// errorKind is what Claude has called the error in its latest message.
	errorKind string
}

// ReadAll reads a whole turn.
func (r *Reader) ReadAll(output []byte) ([]string, Summary) {
	for line := range bytes.Lines(output) {
		r.Read(line)
	}
	r.Flush()
	return r.Take(), r.Summary
}

// Read takes in a line. One that is not in the format, such as a warning or a stack trace, is shown as it is.
func (r *Reader) Read(line []byte) {
	var event struct{ Type string }
	isEvent := r.Format != Text && json.Unmarshal(line, &event) == nil && event.Type != ""
	if !isEvent {
		r.show(string(line))
		return
	}
	switch r.Format {
	case Claude, Qwen:
		r.readClaude(decode[claudeEvent](line))
	case Codex:
		r.readCodex(decode[codexEvent](line))
	case Gemini:
		r.readGemini(decode[geminiEvent](line))
	case OpenCode:
		r.readOpenCode(decode[openCodeEvent](line))
	}
}

// decode keeps the keys that have the expected type. Agents use one key in several ways, and change often.
func decode[Event any](line []byte) Event {
	var event Event
	_ = json.Unmarshal(line, &event)
	return event
}

// Flush shows what has been held back in case more of it came.
func (r *Reader) Flush() {
	r.show(r.unfinished)
	r.unfinished = ""
}

// Take returns the lines for people that have come since it was last called.
func (r *Reader) Take() []string {
	lines := r.lines
	r.lines = nil
	return lines
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")

func (r *Reader) show(block string) {
	for line := range strings.Lines(colour.ReplaceAllString(block, "")) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			r.lines = append(r.lines, text.Safe(line))
		}
	}
}

func (r *Reader) say(words string) {
	if strings.TrimSpace(words) != "" {
		r.LastWords = strings.TrimSpace(words)
		r.show(words)
	}
}

// toolInput is the arguments that say most about a call, by the names that the agents give them.
type toolInput struct {
	Command   string `json:"command"`
	File      string `json:"file_path"`
	FileCamel string `json:"filePath"`
	Pattern   string `json:"pattern"`
	Path      string `json:"path"`
	URL       string `json:"url"`
}

func (r *Reader) showCall(tool string, input toolInput) {
	r.Acted = true
	if input.Command != "" {
		r.show("$ " + text.Line(input.Command))
		return
	}
	subject := cmp.Or(input.File, input.FileCamel, input.Pattern, input.Path, input.URL)
	if r.Dir != "" {
		subject = strings.TrimPrefix(subject, r.Dir+"/")
	}
	r.show("> " + text.Line(tool+" "+subject))
}

// showTrouble is for an error that the agent goes on from.
func (r *Reader) showTrouble(words string) {
	first, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	r.show("! " + cmp.Or(first, "it failed"))
}

func (r *Reader) fail(words string, status int) {
	r.Failure = &Failure{Words: cmp.Or(strings.TrimSpace(words), "it gave no reason"), Status: status}
	r.showTrouble(r.Failure.Words)
}

// statusIn returns the HTTP status that an agent has put at a fixed place in a message, or 0.
func statusIn(message string, place *regexp.Regexp) int {
	found := place.FindStringSubmatch(message)
	if found == nil {
		return 0
	}
	status, _ := strconv.Atoi(found[1]) // the place holds only digits
	return status
}

// Spent returns what this turn alone has used. When they resume a conversation, Claude reports the cost of
// all of it, and Codex and Qwen its tokens. earlier is what was last reported in the same conversation.
func (s Summary) Spent(format Format, earlier usage.Usage) usage.Usage {
	spent := s.Usage
	failed := s.Failure != nil
	switch format {
	case Claude:
		spent.Cost = growth(spent.Cost, earlier.Cost, failed)
	case Codex, Qwen:
		spent.Input = growth(spent.Input, earlier.Input, failed)
		spent.Output = growth(spent.Output, earlier.Output, failed)
	}
	return spent
}

// growth takes a total that has not grown in a turn that succeeded to have been begun anew.
func growth[N int64 | float64](total, earlier N, failed bool) N {
	if total <= earlier && !failed {
		return total
	}
	return max(total-earlier, 0)
}
