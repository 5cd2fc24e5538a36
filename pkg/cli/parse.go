package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

type globalFlags struct {
	JSON bool `help:"Print one JSON object on stdout, and nothing else."`
	Help bool `short:"h" help:"Show this help."`
}

// newParser builds the grammar of the given verbs. A run builds only its own,
// which saves most of the time that parsing would take.
func newParser(global *globalFlags, verbs ...verb) *kong.Kong {
	options := []kong.Option{kong.Name("git kitty"), kong.NoDefaultHelp(), kong.WithHyphenPrefixedParameters(true)}
	for _, v := range verbs {
		options = append(options, kong.DynamicCommand(v.name, v.summary, v.group, v.grammar()))
	}
	return kong.Must(global, options...)
}

// parse returns the action that a command line asks for.
func (s *session) parse(args []string) (action, error) {
	name, _ := splitVerb(args)
	switch {
	case name != "":
	case slices.Contains(args, "--version"):
		return new(versionCmd).action(), nil
	case len(args) == 0, slices.Contains(args, "-h"), slices.Contains(args, "--help"):
		return new(helpCmd).action(), nil
	default:
		return action{}, fault.New(fault.Usage, "no command is given").Try("git kitty help")
	}
	args = s.forGrammar(name, args)
	var global globalFlags
	parser := newParser(&global, *findVerb(name))
	ctx, err := kong.Trace(parser, args)
	if err != nil {
		return action{}, err
	}
	path := pathOf(ctx.Selected())
	if slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "help" }) {
		return (&helpCmd{Command: path}).action(), nil
	}
	printsJSON := slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Command != nil && p.Command.Tag.Has("printsjson") })
	s.json = s.json || printsJSON
	ctx, err = parser.Parse(args)
	if err != nil {
		return action{}, usageError(args, path, err)
	}
	s.json = global.JSON || printsJSON
	for _, p := range ctx.Path {
		if p.Flag != nil && p.Flag.Tag.Has("ignored") {
			s.Note(fault.Warn(fault.FlagIgnored, "--%s has no effect in git kitty", p.Flag.Name))
		}
	}
	return commandAt(ctx.Selected()).action(), nil
}

func usageError(args, command []string, cause error) error {
	if err := instead(args); err != nil {
		return err
	}
	help := slices.Concat([]string{"git", "kitty", "help"}, command)
	return fault.New(fault.Usage, "%s", strings.TrimSpace(cause.Error())).Try(text.Command(help...))
}

// rearranger is a verb some of whose arguments the grammar would misread.
type rearranger interface {
	// rearrange returns the arguments to parse. It may put others aside in the session.
	rearrange(s *session, args []string) []string
}

func (s *session) forGrammar(verb string, args []string) []string {
	if r, ok := findVerb(verb).grammar().(rearranger); ok {
		return r.rearrange(s, args)
	}
	return args
}

// splitAtDashes returns the arguments before the first --, and those after it.
func splitAtDashes(args []string) (own, rest []string) {
	i := slices.Index(args, "--")
	if i < 0 {
		return args, nil
	}
	return args[:i], args[i+1:]
}

func commandAt(n *kong.Node) command { return n.Target.Addr().Interface().(command) }

// pathOf returns the words that name a command.
func pathOf(n *kong.Node) []string {
	if n == nil || n.Parent == nil {
		return nil
	}
	return append(pathOf(n.Parent), n.Name)
}

// Recognize returns the name of the command that the arguments select, such as
// "mission create", or the usage error that they would get. It runs nothing.
func Recognize(args []string) (string, error) {
	name, _ := splitVerb(args)
	if findVerb(name) == nil {
		return "", fault.New(fault.Usage, "%q is not a git kitty command", name)
	}
	if _, err := new(session).parse(args); err != nil {
		return "", err
	}
	args = new(session).forGrammar(name, args)
	ctx, err := kong.Trace(newParser(new(globalFlags), *findVerb(name)), args)
	return strings.Join(pathOf(ctx.Selected()), " "), err
}

// valueFlags returns the flags of a verb's grammar that take a value, with their aliases.
func valueFlags(grammar any) []string {
	var names []string
	for _, flag := range kong.Must(grammar, kong.NoDefaultHelp()).Model.Flags {
		if flag.IsBool() {
			continue
		}
		names = append(names, "--"+flag.Name)
		for _, alias := range flag.Aliases {
			names = append(names, "--"+alias)
		}
	}
	return names
}
