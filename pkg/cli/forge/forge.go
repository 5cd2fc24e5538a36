// Package forge is the program that talks to GitHub, GitLab and Gitea for the other commands,
// so that none of those pays for the forges' clients at start-up.
package forge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/forge/hosts"
)

// Main answers the calls on the standard input until that closes, and exits.
func Main() {
	typedByPerson := len(os.Args) > 1 || term.IsTerminal(int(os.Stdin.Fd()))
	if typedByPerson {
		os.Exit(usage())
	}
	os.Exit(serve(os.Stdin, os.Stdout))
}

func usage() int {
	fmt.Fprintln(os.Stderr, "git-kitty-forge is no command of its own: git kitty submit and sync start it to talk to GitHub, GitLab or Gitea")
	return 2
}

func serve(input io.Reader, output io.Writer) int {
	decoder := json.NewDecoder(input)
	var first forge.Call
	err := decoder.Decode(&first)
	if err != nil || first.Verb != forge.VerbConnect {
		return usage()
	}
	ctx, calls := listen(decoder)
	answers := json.NewEncoder(output)

	client, err := hosts.New(ctx, first.Place)
	if err != nil {
		_ = answers.Encode(forge.Answer{Error: fault.From(err)}) // if nobody is reading, there is nobody to tell
		return 1
	}
	err = answers.Encode(forge.Answer{})
	if err != nil {
		return 1
	}
	for call := range calls {
		err = answers.Encode(answer(client, call))
		if err != nil {
			return 1
		}
	}
	return 0
}

// listen goes on reading while a call is under way. The input closes when the caller gives up
// or dies, and that ends the context at once.
func listen(decoder *json.Decoder) (context.Context, <-chan forge.Call) {
	ctx, cancel := context.WithCancel(context.Background())
	calls := make(chan forge.Call)
	go func() {
		defer close(calls)
		defer cancel()
		for {
			var call forge.Call
			err := decoder.Decode(&call)
			if err != nil {
				return
			}
			calls <- call
		}
	}()
	return ctx, calls
}

func answer(client *hosts.Client, call forge.Call) (a forge.Answer) {
	defer func() {
		recovered := recover()
		if recovered != nil {
			a = forge.Answer{Error: client.Explain(fault.Bug(recovered))}
		}
	}()
	var err error
	switch call.Verb {
	case forge.VerbFind:
		a.Request, err = client.Find(call.Branch)
	case forge.VerbGet:
		a.Request, err = client.Get(call.Number)
	case forge.VerbCreate:
		a.Request, err = client.Create(call.Proposal)
	case forge.VerbUpdate:
		a.Request, err = client.Update(call.Number, call.Edit)
	case forge.VerbFeedback:
		a.Feedback, err = client.Feedback(call.Number, call.Commit)
	default:
		err = fault.New(fault.Failed, "this git-kitty-forge cannot %q; install all of git kitty from one release", call.Verb)
	}
	if err != nil {
		return forge.Answer{Error: client.Explain(err)}
	}
	return a
}
