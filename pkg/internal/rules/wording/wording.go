// Package wording writes the messages of the commits that we make. As they stand, they pass commitlint's conventional rules.
package wording

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Template is a message with some of the Placeholders in it.
type Template string

// The defaults. Linters know a merge by git's own wording.
const (
	DefaultTemplate      Template = "{type}: {summary}"
	DefaultMergeTemplate Template = "Merge {summary}"
)

// Placeholders returns what a template may have.
func Placeholders() []string { return []string{"{type}", "{summary}", "{mission}", "{wp}", "{title}"} }

var placeholder = regexp.MustCompile(`\{+\s*\.?\w+\s*\}+`)

// Check fails on a placeholder that is none of ours.
func (t Template) Check() error {
	for _, found := range placeholder.FindAllString(string(t), -1) {
		if !slices.Contains(Placeholders(), found) {
			return fmt.Errorf("has %s, and may have only %s", found, text.List(Placeholders()))
		}
	}
	return nil
}

// Message is what a commit has to say.
type Message struct {
	// Type is as in Conventional Commits, with any scope. Summary can follow it.
	Type, Summary string
	Body          string

	Mission, WP, Title string
}

// longestLine is commitlint's limit, for the subject and for every other line.
const longestLine = 100

// Render fills a template in. A summary that makes the subject too long is cut there, and is given whole below.
func (t Template) Render(m Message) string {
	fill := func(summary string) (subject, rest string) {
		filled := strings.NewReplacer("{type}", m.Type, "{summary}", summary, "{mission}", m.Mission, "{wp}", m.WP, "{title}", m.Title).Replace(string(t))
		subject, rest, _ = strings.Cut(strings.TrimSpace(filled), "\n")
		return strings.TrimSpace(subject), rest
	}
	subject, rest := fill(m.Summary)
	whole := ""
	if excess := length(subject) - longestLine; excess > 0 && strings.Contains(string(t), "{summary}") {
		subject, _ = fill(shorten(m.Summary, length(m.Summary)-excess))
		whole = m.Summary
	}
	paragraphs := []string{subject, Wrap(whole), Wrap(m.Body), strings.TrimSpace(rest)}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

// length counts as JavaScript does.
func length(s string) int { return len(utf16.Encode([]rune(s))) }

// shorten keeps the end of a summary, which for a merge says where it goes.
func shorten(summary string, most int) string {
	const mark, endKept = "...", 24
	runes := []rune(summary)
	split := max(len(runes)-endKept, 0)
	if into := strings.LastIndex(summary, " into "); into >= 0 {
		split = min(split, utf8.RuneCountInString(summary[:into]))
	}
	start, end := runes[:split], string(runes[split:])
	for len(start) > 0 && length(string(start)+mark+end) > most {
		start = start[:len(start)-1]
	}
	return string(start) + mark + end
}

// Wrap breaks only the lines that are too long: at a space if they have one.
func Wrap(body string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(body), "\n") {
		runes := []rune(strings.TrimRight(line, " \t\r"))
		for length(string(runes)) > longestLine {
			end := min(len(runes), longestLine)
			for length(string(runes[:end])) > longestLine {
				end--
			}
			head := string(runes[:end])
			if space := strings.LastIndex(head, " "); space > 0 && strings.TrimSpace(head[:space]) != "" {
				head = head[:space]
			}
			lines = append(lines, head)
			runes = []rune(strings.TrimLeft(string(runes)[len(head):], " "))
		}
		lines = append(lines, string(runes))
	}
	return strings.Join(lines, "\n")
}

var conventional = regexp.MustCompile(`^((build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()]+\))?!?): +(\S.*)$`)

var typeOfVerb = map[string]string{
	"fix": "fix", "fixes": "fix", "repair": "fix", "correct": "fix", "mend": "fix",
	"document": "docs", "refactor": "refactor", "test": "test",
}

// OfWork returns the type and the summary for work with a title. commits is the subjects
// of its own, of which the weightiest conventional one gives the type, unless the title has one.
func OfWork(title string, commits []string, isPlanning bool) (kind, summary string) {
	title = text.Line(title)
	if parts := conventional.FindStringSubmatch(title); parts != nil {
		return parts[1], Summary(parts[4])
	}
	verb, _, _ := strings.Cut(strings.ToLower(title), " ")
	guess := cmp.Or(typeOfVerb[verb], "feat")
	if isPlanning {
		guess = "docs"
	}
	return cmp.Or(weightiestType(commits), guess), Summary(title)
}

func weightiestType(subjects []string) string {
	kind, most := "", 0
	for _, subject := range subjects {
		parts := conventional.FindStringSubmatch(subject)
		if parts == nil {
			continue
		}
		weight := 2 + slices.Index([]string{"fix", "feat"}, parts[2])
		if strings.HasSuffix(parts[1], "!") {
			weight = 10
		}
		if weight > most {
			kind, most = parts[1], weight
		}
	}
	return kind
}

// Summary turns a title into one. It may not begin with a capital, so a name such as OAuth gets a verb before it.
func Summary(title string) string {
	title = strings.TrimRight(text.Line(title), ". ")
	first, size := utf8.DecodeRuneInString(title)
	word, _, _ := strings.Cut(title[size:], " ")
	switch {
	case title == "":
		return "do the work"
	case !unicode.IsUpper(first) && !unicode.IsTitle(first):
		return title
	case strings.ContainsFunc(word, unicode.IsUpper):
		return "implement " + title
	}
	return string(unicode.ToLower(first)) + title[size:]
}
