package cli

import (
	"embed"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/agents"
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

//go:embed completion
var completionScripts embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	// The scripts pass the words after git kitty, up to the one being typed.
	Word []string `hidden:"" sep:"none"`
}

func (*completionCmd) Help() string {
	return `The script completes commands, flags, missions and work packages, after git kitty and git-kitty. make install and the
packages put it in place; otherwise load it from your shell's start-up file. Loaded that way, it also gives you kcd NAME,
which goes to a task's worktree, and kcd alone, which goes back to the main checkout.

  source <(git kitty completion bash)
  source <(git kitty completion zsh)
  git kitty completion fish | source`
}

type completion struct {
	Script     string      `json:"script,omitempty"`
	Candidates []candidate `json:"candidates,omitempty"`
}

type candidate struct {
	Value string `json:"value"`
	About string `json:"about"`
}

func (c *completionCmd) action() action {
	return anywhere(func(s *session) (*completion, error) {
		if len(c.Word) > 0 {
			return &completion{Candidates: complete(s.dir, c.Word)}, nil
		}
		script, err := completionScripts.ReadFile("completion/git-kitty." + c.Shell)
		return &completion{Script: string(script)}, err
	}, func(out *screen.Screen, r *completion) {
		out.Text(r.Script)
		for _, c := range r.Candidates {
			out.Line("%s\t%s", c.Value, text.Line(c.About))
		}
	})
}

// typedLine is what the words before the cursor have settled.
type typedLine struct {
	dir       string
	page      Page
	selector  binding.Selector
	arguments int
	// awaited is the flag whose value comes next.
	awaited *Option
}

func complete(dir string, words []string) []candidate {
	line := typedLine{dir: dir, page: Reference()}
	last, lead := words[len(words)-1], ""
	for _, word := range words[:len(words)-1] {
		line.take(word)
	}
	if flag, _, hasValue := strings.Cut(last, "="); hasValue && strings.HasPrefix(flag, "--") {
		line.take(flag)
		lead = flag + "="
	}
	var fitting []candidate
	for _, c := range line.candidates(strings.HasPrefix(last, "-")) {
		if c.Value = lead + c.Value; strings.HasPrefix(strings.ToLower(c.Value), strings.ToLower(last)) {
			fitting = append(fitting, c)
		}
	}
	return fitting
}

func (l *typedLine) take(word string) {
	flag, value, hasValue := strings.Cut(word, "=")
	switch {
	case l.awaited != nil:
		switch l.awaited.Value {
		case "MISSION":
			l.selector.Mission = word
		case "TOKEN":
			l.selector.Context = word
		}
		l.awaited = nil
	case strings.HasPrefix(word, "-"):
		if i := slices.IndexFunc(l.page.Flags, func(o Option) bool { return o.Name == flag && o.Value != "" }); i >= 0 {
			if l.awaited = &l.page.Flags[i]; hasValue {
				l.take(value)
			}
		}
	case l.page.Commands == nil:
		l.arguments++
	case word != "help" || l.page.Name != "": // help is followed by the name of a command
		l.page, _ = l.page.below(word)
	}
}

func (l *typedLine) candidates(flags bool) (all []candidate) {
	switch arguments := l.page.Arguments; {
	case l.awaited != nil:
		return l.values(*l.awaited)
	case flags:
		for _, o := range l.page.allFlags() {
			all = append(all, candidate{o.Name, o.Help})
		}
	case l.arguments < len(arguments):
		return l.values(arguments[l.arguments])
	case len(arguments) > 0 && strings.HasSuffix(arguments[len(arguments)-1].Form, "..."):
		return l.values(arguments[len(arguments)-1])
	default:
		for _, p := range l.page.Commands {
			all = append(all, candidate{p.word(), p.Summary})
		}
	}
	return all
}

// values returns what an option can be. Whatever goes wrong, it offers less and says nothing.
func (l *typedLine) values(o Option) (all []candidate) {
	for _, choice := range o.Choices {
		all = append(all, candidate{Value: choice})
	}
	if strings.HasPrefix(l.page.Name, "agents ") && o.Value == "AGENT" {
		for _, a := range agents.Registry() {
			all = append(all, candidate{Value: a.Key})
		}
	}
	s, err := store.Open(l.dir)
	if err != nil {
		return all
	}
	defer s.Close()
	switch o.Value {
	case "MISSION":
		names, _ := s.Names()
		for _, name := range names {
			all = append(all, candidate{Value: name.Slug})
		}
	case "NAME":
		if namesWork := o.Name == "--after" || !strings.HasPrefix(o.Name, "-"); namesWork {
			all = append(openTasks(s), l.codes(s)...)
		}
	case "WP":
		all = append(l.codes(s), openTasks(s)...)
	}
	return all
}

func openTasks(s *store.Store) (all []candidate) {
	for _, m := range openMissions(s) {
		if m.Plan.Task {
			wp := m.Plan.WPs[0]
			all = append(all, candidate{Value: m.Slug, About: string(m.Of(wp).State) + ": " + wp.Title})
		}
	}
	return all
}

func (l *typedLine) codes(s *store.Store) (all []candidate) {
	for _, m := range l.missions(s) {
		for _, wp := range m.Plan.WPs {
			if !m.Plan.Task {
				all = append(all, candidate{Value: string(wp.Code), About: string(m.Of(wp).State) + ": " + wp.Title})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return strings.Compare(a.Value, b.Value) })
	return slices.CompactFunc(all, func(a, b candidate) bool { return a.Value == b.Value })
}

// missions returns the one that is named. A code is often typed before its
// mission, so until then it returns those that are under way.
func (l *typedLine) missions(s *store.Store) []*store.Mission {
	if m, err := l.selector.FindMission(s); err == nil {
		return []*store.Mission{m}
	}
	return openMissions(s)
}

func openMissions(s *store.Store) (missions []*store.Mission) {
	names, _ := s.Started()
	for _, name := range names {
		if m, err := s.Read(name); err == nil && m.Open() {
			missions = append(missions, m)
		}
	}
	return missions
}
