package forge

import "github.com/git-kitty/git-kitty/pkg/fault"

// Verb is what a Call asks for.
type Verb string

// The first call is VerbConnect. Each of the others is a method of Client.
const (
	VerbConnect  Verb = "connect"
	VerbFind     Verb = "find"
	VerbGet      Verb = "get"
	VerbCreate   Verb = "create"
	VerbUpdate   Verb = "update"
	VerbFeedback Verb = "feedback"
)

// Call is one line of git-kitty-forge's input. It has the arguments of its verb.
type Call struct {
	Verb     Verb
	Place    Place    `json:",omitzero"`
	Branch   string   `json:",omitzero"`
	Number   int      `json:",omitzero"`
	Commit   string   `json:",omitzero"`
	Proposal Proposal `json:",omitzero"`
	Edit     Edit     `json:",omitzero"`
}

// Answer is one line of its output.
type Answer struct {
	Request  *Request     `json:",omitzero"`
	Feedback *Feedback    `json:",omitzero"`
	Error    *fault.Error `json:",omitzero"`
}
