package lock

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// A user's hook may call git kitty while the command that ran the hook holds a
// lock. Waiting for that lock would never end, so the nested command must know
// it. Whoever takes a lock writes a random ticket into its file, and hands the
// ticket down to the programs that it starts. A ticket opens nothing: it only
// tells a descendant not to wait, and only until that one hold has ended.

// variable has the tickets of a process's ancestors, by the paths of their locks.
const variable = "GIT_KITTY_LOCKS"

// holding is one hold of a lock by this process.
type holding struct {
	path, ticket string
	// goroutine tells apart the operations that run and the MCP server carry out
	// side by side. The child of one may well wait for the lock of another.
	goroutine string
}

// holdings is the set of this process's *holding.
var holdings sync.Map

// record writes a new ticket for a lock that this goroutine has taken.
func record(path string) (forget func()) {
	ticket := rand.Text()
	if overwrite(path, ticket) != nil { // the disk is full, and what the file has must do
		ticket = ticketIn(path)
	}
	h := &holding{path: path, ticket: ticket, goroutine: goroutineID()}
	holdings.Store(h, nil)
	return func() {
		_, held := holdings.LoadAndDelete(h)
		if held {
			_ = overwrite(path, strings.Repeat(" ", len(ticket))) // if it stays, the next holder replaces it
		}
	}
}

// overwrite does not truncate, which some file systems answer with a flush.
func overwrite(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(content)
	return err
}

func ticketIn(path string) string {
	content, _ := os.ReadFile(path) // a file that is gone has none
	return string(content)
}

// goroutineID takes the number from a stack trace's heading, "goroutine 7 [running]:".
func goroutineID() string {
	heading := make([]byte, 64)
	heading = heading[:runtime.Stack(heading, false)]
	return strings.Fields(string(heading))[1]
}

func inherited() url.Values {
	tickets, _ := url.ParseQuery(os.Getenv(variable)) // what is malformed names no lock
	return tickets
}

// ChildEnv returns the entry for the environment of a program that the calling
// goroutine is about to start and wait for.
func ChildEnv() string {
	tickets, caller := inherited(), goroutineID()
	for key := range holdings.Range {
		h := key.(*holding)
		if h.goroutine == caller {
			tickets.Set(h.path, h.ticket)
		}
	}
	return variable + "=" + tickets.Encode()
}

// HeldByAncestor reports whether the named lock is held by a command that started this process.
func HeldByAncestor(commonDir, name string) bool {
	tickets := inherited()
	for path := range tickets {
		// The ancestor may know the repository by another path.
		if filepath.Base(path) == name && tickets.Get(path) == ticketIn(pathOf(commonDir, name)) {
			return true
		}
	}
	return false
}

func ancestorHoldsAny() bool {
	tickets := inherited()
	for path := range tickets {
		if tickets.Get(path) == ticketIn(path) {
			return true
		}
	}
	return false
}
