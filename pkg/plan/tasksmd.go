package plan

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// section is what tasks.md says under one work package's heading.
type section struct {
	declared
	line int
}

const codeForm = `WP-?\d+\b`

var (
	anyHeading     = regexp.MustCompile(`^(#{1,6})\s+(.*)`)
	wpHeading      = regexp.MustCompile(`(?i)^[^\pL\d]*(?:Work Package:?\s*(?:WP-?)?|WP-?)(\d+)\b`)
	dependencyLine = regexp.MustCompile(`(?i)(?:^[-+\s]*|\|\s*)(?:Dependenc(?:ies|y)\s*:|Depends on\b\s*:?)\s*(.*)`)
	// A list counts only up to where prose could begin, so prose never makes an edge.
	codeList        = regexp.MustCompile(`(?i)^\[?(` + codeForm + `(?:\s*\([^()]*\))?(?:\s*(?:,\s*and|,|and|&|\+)\s*` + codeForm + `(?:\s*\([^()]*\))?)*)\]?\s*(?:$|[.;(#|–—]|-\s)`)
	aside           = regexp.MustCompile(`\([^()]*\)`)
	anyCode         = regexp.MustCompile(`(?i)` + codeForm)
	dependencyItem  = regexp.MustCompile(`(?i)^[-+]\s+(?:Depends on\s+)?(.*)`)
	leadingCode     = regexp.MustCompile(`(?i)^` + codeForm + `\s*:`)
	subtaskBox      = regexp.MustCompile(`^(?:[-+]|\d+\.)\s+\[([ xX])\]\s+(T\d+[a-z]?(?:-[a-z]+)?)\b`)
	subtaskRow      = regexp.MustCompile(`^\|\s*(T\d+[a-z]?(?:-[a-z]+)?)\s*\|`)
	requirementLine = regexp.MustCompile(`(?i)^[^:]*requirement[^:]*:(.*)`)
	requirementID   = regexp.MustCompile(`(?i)\b(?:FR|NFR|C)-\d+\b`)
)

// prose yields the numbered lines of a Markdown file that are outside code
// fences, without indentation and emphasis, and with - for any bullet.
func prose(data []byte) iter.Seq2[int, string] {
	plain := strings.NewReplacer("*", "", "`", "", "__", "", "\u00a0", " ")
	return func(yield func(int, string) bool) {
		n, fence, inComment := 0, "", false
		for line := range strings.Lines(string(text.Normalize(data))) {
			n++
			line = strings.TrimSpace(line)
			switch {
			case fence != "":
				if strings.HasPrefix(line, fence) {
					fence = ""
				}
			case inComment, strings.HasPrefix(line, "<!--"):
				inComment = !strings.Contains(line, "-->")
			case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
				fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
			default:
				if strings.HasPrefix(line, "* ") {
					line = "-" + line[1:]
				}
				if !yield(n, plain.Replace(line)) {
					return
				}
			}
		}
	}
}

// parseTasks reads tasks.md. A section runs to the next heading of its level or above.
func parseTasks(data []byte) map[status.Code]*section {
	sections := map[status.Code]*section{}
	var (
		current *section
		level   int
		topic   string // of the subheading that the line is under
	)
	for n, line := range prose(data) {
		h := anyHeading.FindStringSubmatch(line)
		if h == nil {
			if current != nil && line != "" {
				topic = current.read(n, line, topic)
			}
			continue
		}
		topic = strings.ToLower(strings.TrimRight(h[2], ": "))
		if m := wpHeading.FindStringSubmatch(h[2]); m != nil {
			code, _ := status.ParseCode("WP" + m[1])
			if sections[code] == nil {
				sections[code] = &section{line: n}
			}
			if current != sections[code] {
				current, level = sections[code], len(h[1])
			}
		} else if len(h[1]) < level || len(h[1]) == level && topic != "dependencies" {
			current = nil
		}
	}
	delete(sections, "")
	return sections
}

// read takes in one line, and returns the topic that the next line is under.
func (s *section) read(n int, line, topic string) string {
	add := func(list *yamldoc.List, items ...string) {
		for _, item := range items {
			if !slices.ContainsFunc(*list, func(i yamldoc.Item) bool { return i.Text == item }) {
				*list = append(*list, yamldoc.Item{Text: item, Line: n})
			}
		}
	}
	if m := subtaskBox.FindStringSubmatch(line); m != nil {
		add(&s.Subtasks, m[2])
		return topic
	}
	if m := subtaskRow.FindStringSubmatch(line); m != nil {
		add(&s.Subtasks, m[1])
		return topic
	}
	if m := requirementLine.FindStringSubmatch(line); m != nil {
		add(&s.Requirements, requirementID.FindAllString(m[1], -1)...)
	} else if strings.HasPrefix(topic, "requirement") {
		add(&s.Requirements, requirementID.FindAllString(line, -1)...)
	}
	if m := dependencyLine.FindStringSubmatch(line); m != nil {
		add(&s.Dependencies, listedCodes(m[1])...)
		if m[1] == "" {
			return "dependencies"
		}
	} else if topic == "dependencies" {
		m := dependencyItem.FindStringSubmatch(line)
		if m == nil {
			add(&s.Dependencies, listedCodes(line)...)
			return ""
		}
		add(&s.Dependencies, listedCodes(cmp.Or(strings.TrimSuffix(leadingCode.FindString(m[1]), ":"), m[1]))...)
	}
	return topic
}

func listedCodes(s string) []string {
	if m := codeList.FindStringSubmatch(s); m != nil {
		return anyCode.FindAllString(aside.ReplaceAllString(m[1], ""), -1)
	}
	return nil
}

// Ticked returns the subtasks that a Markdown file shows as done.
func Ticked(data []byte) []string {
	var done []string
	for _, line := range prose(data) {
		if m := subtaskBox.FindStringSubmatch(line); m != nil && m[1] != " " {
			done = append(done, m[2])
		} else if m := subtaskRow.FindStringSubmatch(line); m != nil && strings.Contains(line, "[D]") {
			done = append(done, m[1])
		}
	}
	return done
}

// Requirement is one that spec.md declares.
type Requirement struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Line int    `json:"line"`
}

var declaration = regexp.MustCompile(`(?i)^(?:[|#+-]+|\d+\.)?\s*(?:\[[ x]\]\s*)?((?:FR|NFR|C)-\d+)\b[\s:|.–—-]*(.*)`)

// Requirements returns those that a spec declares: by the first cell of a table
// row, or at the start of a heading, a list item or a paragraph.
func Requirements(spec []byte) []Requirement {
	var all []Requirement
	seen := map[string]bool{}
	for n, line := range prose(spec) {
		if m := declaration.FindStringSubmatch(line); m != nil && !seen[strings.ToUpper(m[1])] {
			seen[strings.ToUpper(m[1])] = true
			all = append(all, Requirement{strings.ToUpper(m[1]), strings.TrimRight(m[2], " |"), n})
		}
	}
	return all
}

// Functional reports whether some work package must cover the requirement.
func (r Requirement) Functional() bool { return strings.HasPrefix(r.ID, "FR-") }

// Covering returns the work packages that refer to a requirement.
func (p *Plan) Covering(requirement string) []*WP {
	return slices.DeleteFunc(slices.Clone(p.WPs), func(wp *WP) bool { return !slices.Contains(wp.Requirements, requirement) })
}

// Demands returns the requirements that a work package refers to, with their text from the spec.
func (wp *WP) Demands(spec []byte) []Requirement {
	declared := Requirements(spec)
	demands := make([]Requirement, len(wp.Requirements))
	for i, id := range wp.Requirements {
		demands[i].ID = id
		if j := slices.IndexFunc(declared, func(r Requirement) bool { return r.ID == id }); j >= 0 {
			demands[i] = declared[j]
		}
	}
	return demands
}
