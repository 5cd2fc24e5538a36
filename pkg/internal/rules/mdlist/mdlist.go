// Package mdlist reads the items of the lists in a Markdown file. The dashboard's
// parser would do, but would add two milliseconds to the start of every command.
package mdlist

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Item is an entry at the top level of a list.
type Item struct {
	// Title is its first paragraph, and Body all else that is indented beneath it.
	Title, Body string
	// Ticked is set for "- [x] …", "- [-] …" and "- ~~…~~".
	Ticked bool
	Line   int
}

// Items returns those that have a title. Code, comments and frontmatter hold none.
func Items(markdown []byte) []Item {
	lines := strings.Split(strings.ToValidUTF8(string(text.Normalize(markdown)), "\uFFFD"), "\n")
	var items []Item
	for at := afterFrontmatter(lines); at < len(lines); {
		line := lines[at]
		content, isItem := afterMarker(strings.TrimSpace(line))
		if !isItem {
			at = afterBlock(lines, at)
			continue
		}
		end := endOfItem(lines, at)
		if item := newItem(content, lines[at+1:end]); item.Title != "" {
			item.Line = at + 1
			items = append(items, item)
		}
		at = end
	}
	return items
}

func afterFrontmatter(lines []string) int {
	if strings.TrimSpace(lines[0]) != "---" {
		return 0
	}
	closing := slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == "---" })
	if closing < 0 {
		return 0
	}
	return closing + 2
}

// afterMarker returns what follows a bullet or a number. A rule such as "* * *" is no item.
func afterMarker(line string) (content string, isItem bool) {
	marker, content := line, ""
	if gap := strings.IndexFunc(line, unicode.IsSpace); gap >= 0 {
		marker, content = line[:gap], strings.TrimSpace(line[gap:])
	}
	afterDigits := strings.TrimLeft(marker, "0123456789")
	isNumber := afterDigits != marker && (afterDigits == "." || afterDigits == ")")
	isBullet := marker == "-" || marker == "*" || marker == "+"
	isRule := content != "" && strings.Trim(content, marker+" ") == ""
	return content, isNumber || (isBullet && !isRule)
}

// afterBlock returns the line after the code or the comment that starts at a line, or else the next one.
func afterBlock(lines []string, at int) int {
	opening := strings.TrimSpace(lines[at])
	var closing string
	switch {
	case strings.HasPrefix(opening, "```"), strings.HasPrefix(opening, "~~~"):
		closing = opening[:3]
	case strings.HasPrefix(opening, "<!--") && !strings.Contains(opening, "-->"):
		closing = "-->"
	default:
		return at + 1
	}
	for at++; at < len(lines) && !strings.Contains(lines[at], closing); {
		at++
	}
	return at + 1
}

// endOfItem returns the first line after an item that is not indented beneath it.
func endOfItem(lines []string, at int) int {
	end := at + 1
	for end < len(lines) {
		isBlank := strings.TrimSpace(lines[end]) == ""
		if !isBlank && indentOf(lines[end]) < indentOf(lines[at])+2 {
			break
		}
		end++
	}
	return end
}

func indentOf(line string) int {
	lead := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(lead) + 3*strings.Count(lead, "\t")
}

func newItem(first string, beneath []string) Item {
	var item Item
	first = strings.Join(strings.Fields(first), " ") // an editor may have put a no-break space in the box
	for _, box := range []string{"[ ]", "[x]", "[X]", "[-]"} {
		if rest, hasBox := strings.CutPrefix(first, box); hasBox && !strings.HasPrefix(rest, "(") {
			first, item.Ticked = rest, box != "[ ]"
		}
	}
	for len(beneath) > 0 && continuesParagraph(beneath[0]) {
		first += " " + beneath[0]
		beneath = beneath[1:]
	}
	item.Title = strings.Join(strings.Fields(first), " ")
	isStruckOut := strings.HasPrefix(item.Title, "~~") && strings.HasSuffix(item.Title, "~~")
	item.Ticked = item.Ticked || isStruckOut
	item.Body = dedent(beneath)
	return item
}

func continuesParagraph(line string) bool {
	line = strings.TrimSpace(line)
	_, isItem := afterMarker(line)
	startsBlock := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, ">")
	return line != "" && !isItem && !startsBlock
}

// dedent takes the first line's indentation off all of them.
func dedent(lines []string) string {
	body := strings.TrimRight(strings.Join(lines, "\n"), " \t\n")
	content := strings.TrimLeft(body, " \t\n")
	lead := body[:len(body)-len(content)]
	indent := lead[strings.LastIndexByte(lead, '\n')+1:]
	return strings.ReplaceAll(content, "\n"+indent, "\n")
}
