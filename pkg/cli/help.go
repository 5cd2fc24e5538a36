package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
)

// Page describes a command, or a group of them. The help, the man pages, the
// reference and the completion are all made from it.
type Page struct {
	// Name is the words after git kitty, and is empty for the program itself.
	Name    string `json:"command"`
	Group   string `json:"group,omitempty"`
	Summary string `json:"summary"`
	Usage   string `json:"usage"`
	// Detail is paragraphs, of which those that are indented are examples.
	Detail    string   `json:"detail,omitempty"`
	Arguments []Option `json:"arguments"`
	Flags     []Option `json:"flags"`
	Commands  []Page   `json:"-"`

	node *kong.Node
}

// Option is an argument or a flag.
type Option struct {
	// Name is as typed, with its dashes, and Form has its value too.
	Name    string   `json:"name"`
	Form    string   `json:"form"`
	Help    string   `json:"help"`
	Value   string   `json:"value,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

const overview = `A task is one piece of work in a worktree of its own, and lands once its tests pass.

  git kitty task "Fix the login redirect"
  git kitty land fix-the-login

A mission is split into work packages. Each owns its files and gets a worktree, hooks hold it to
those files, one event log has the status, and reviewed work lands in one verified step.

  git kitty init
  git kitty mission create login
  git kitty finalize --mission login
  git kitty implement --next --mission login`

// Reference describes the whole program.
func Reference() Page {
	p := describe(newParser(new(globalFlags), verbs()...).Model.Node)
	p.Summary, p.Detail = "Let agents and people work on one repository at once.", overview
	return p
}

func describe(n *kong.Node) Page {
	p := Page{Name: strings.Join(pathOf(n), " "), Summary: n.Help, Detail: n.Detail, node: n}
	if strings.HasPrefix(p.Name, "agent ") {
		p.Detail = strings.TrimSpace(p.Detail + "\n\nThis is Spec Kitty's spelling, for AI agents whose prompts use it.")
	}
	if n.Group != nil {
		p.Group = n.Group.Title
	}
	usage := slices.Concat([]string{"git kitty"}, pathOf(n))
	for _, arg := range n.Positional {
		form := strings.ToUpper(arg.Name)
		if arg.IsCumulative() {
			form += "..."
		}
		p.Arguments = append(p.Arguments, Option{Name: arg.Name, Form: form, Help: arg.Help, Value: strings.ToUpper(arg.Name), Choices: choices(arg)})
		if !arg.Required {
			form = "[" + form + "]"
		}
		usage = append(usage, form)
	}
	for _, f := range slices.DeleteFunc(slices.Clone(n.Flags), func(f *kong.Flag) bool { return f.Hidden }) {
		o := describeFlag(f)
		if p.Flags = append(p.Flags, o); f.Required {
			usage = append(usage, o.Name+" "+o.Value)
		}
	}
	for _, child := range slices.DeleteFunc(slices.Clone(n.Children), func(c *kong.Node) bool { return c.Hidden }) {
		p.Commands = append(p.Commands, describe(child))
	}
	if p.Commands != nil {
		usage = append(usage, "COMMAND")
	}
	p.Usage = strings.Join(append(usage, "[FLAGS]"), " ")
	return p
}

func describeFlag(f *kong.Flag) Option {
	o := Option{Name: "--" + f.Name, Help: f.Help, Choices: choices(f.Value)}
	if !f.IsBool() {
		o.Value = cmp.Or(f.PlaceHolder, strings.ToUpper(f.Name))
	}
	if o.Form = strings.TrimSpace(o.Name + " " + o.Value); f.Short != 0 {
		o.Form = "-" + string(f.Short) + ", " + o.Form
	}
	if len(o.Choices) > 0 {
		o.Help += " One of " + strings.Join(o.Choices, ", ") + "."
	}
	if f.Default != "" && !f.IsBool() {
		o.Help += " The default is " + f.Default + "."
	}
	return o
}

// choices come from kong's enum tag, or from ours where the operation checks the value itself.
func choices(v *kong.Value) []string {
	return strings.FieldsFunc(cmp.Or(v.Enum, v.Tag.Get("choices")), func(r rune) bool { return r == ',' })
}

// Leaves returns the commands at or below the page that can be run.
func (p Page) Leaves() []Page {
	if p.Commands == nil {
		return []Page{p}
	}
	var leaves []Page
	for _, child := range p.Commands {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// word returns the last word of the page's name.
func (p Page) word() string { return p.Name[strings.LastIndexByte(p.Name, ' ')+1:] }

// below returns the page of a subcommand.
func (p Page) below(word string) (Page, bool) {
	i := slices.IndexFunc(p.Commands, func(c Page) bool { return c.word() == word || slices.Contains(c.node.Aliases, word) })
	if i < 0 {
		return p, false
	}
	return p.Commands[i], true
}

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"Command to explain, such as: mission create."`
}

type helpResult struct {
	Page
	Subcommands []string `json:"commands"`
}

func (c *helpCmd) action() action {
	return anywhere(func(*session) (*helpResult, error) {
		r := &helpResult{Page: Reference()}
		for _, word := range c.Command {
			var found bool
			if r.Page, found = r.below(word); !found {
				return nil, fault.New(fault.Usage, "%q is not a git kitty command", strings.Join(c.Command, " ")).Try(strings.TrimSpace("git kitty help " + r.Name))
			}
		}
		for _, child := range r.Commands {
			r.Subcommands = append(r.Subcommands, child.Name)
		}
		return r, nil
	}, showHelp)
}

func showHelp(out *screen.Screen, r *helpResult) {
	out.Line("usage: %s", r.Usage)
	showParagraphs(out, r.Summary)
	isProgram := r.Name == "" // its help opens with the commands
	if !isProgram {
		showParagraphs(out, r.Detail)
	}
	heading := ""
	row := func(section, name, help string, width int) {
		if section != heading {
			heading = section
			out.Line("\n%s", screen.Bold.Of(section))
		}
		if len(name) > width {
			out.Line("  %s", name)
			name = ""
		}
		for _, line := range screen.Wrap(help, out.Columns-width-4) {
			out.Line("  %s  %s", screen.Cyan.Fit(name, width), line)
			name = ""
		}
	}
	for _, child := range r.Commands {
		row(cmp.Or(child.Group, "Commands"), child.word(), child.Summary, 12)
	}
	for _, o := range r.Arguments {
		row("Arguments", o.Form, o.Help, 20)
	}
	for _, o := range r.allFlags() {
		row("Flags", o.Form, o.Help, 20)
	}
	if isProgram {
		showParagraphs(out, r.Detail)
	}
}

// showParagraphs wraps all but those that are indented.
func showParagraphs(out *screen.Screen, paragraphs string) {
	if paragraphs == "" {
		return
	}
	for paragraph := range strings.SplitSeq(paragraphs, "\n\n") {
		if !strings.HasPrefix(paragraph, "  ") {
			paragraph = strings.Join(screen.Wrap(paragraph, out.Columns), "\n")
		}
		out.Text("\n" + paragraph)
	}
}

// allFlags returns the page's flags, and --json, which every command has.
func (p Page) allFlags() []Option {
	if p.Name == "" {
		return p.Flags
	}
	root := p.node
	for root.Parent != nil {
		root = root.Parent
	}
	return append(slices.Clone(p.Flags), describeFlag(root.Flags[0]))
}
