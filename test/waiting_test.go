package test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// holdLock takes one of our locks, as another command would.
func holdLock(t *testing.T, r sandbox.Repo, name string) *flock.Flock {
	held := flock.New(r.Path(".git/kitty/locks/" + name))
	r.OK(held.Lock())
	t.Cleanup(func() { held.Close() })
	return held
}

// eventually waits for a condition.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

// begin starts git-kitty --json. end waits for its reply.
func begin(r sandbox.Repo, args ...string) (process *os.Process, end func() sandbox.Reply) {
	args = append(args, "--json")
	var stdout bytes.Buffer
	cmd := r.Command(filepath.Join(bin, "git-kitty"), args...)
	cmd.Stdout = &stdout
	r.OK(cmd.Start())
	return cmd.Process, func() sandbox.Reply {
		_ = cmd.Wait() // the reply has the exit code
		return r.Reply(args, sandbox.Result{Stdout: stdout.String(), Exit: cmd.ProcessState.ExitCode()})
	}
}

// untilQueued returns once a process waits for a lock.
func untilQueued(t *testing.T, pid int) {
	t.Helper()
	_, err := os.Stat("/proc/locks")
	if err != nil {
		t.Skip("this system does not show who waits for a lock")
	}
	eventually(t, "the command waited for the lock", func() bool {
		locks, _ := os.ReadFile("/proc/locks")
		return bytes.Contains(locks, fmt.Appendf(nil, "-> FLOCK  ADVISORY  WRITE %d ", pid))
	})
}

func TestCtrlCEndsTheWaitForALock(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	holdLock(t, m.Repo, "worktrees")
	process, end := begin(m.Repo, "implement", "WP01", "--mission", m.Slug)
	untilQueued(t, process.Pid)
	equal(t, "the board while it waits", m.Board(), "claimed")
	m.OK(process.Signal(os.Interrupt))
	equal(t, "the error", end().Get("error_code"), "INTERRUPTED")
	equal(t, "the board afterwards", m.Board(), "planned")
}

// silentRemote makes origin a server on loopback that never answers, and reports each connection.
func silentRemote(t *testing.T, r sandbox.Repo) <-chan net.Conn {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.OK(err)
	t.Cleanup(func() { listener.Close() })
	r.Git("remote", "add", "origin", "git://"+listener.Addr().String()+"/repo")
	connected := make(chan net.Conn, 1)
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			connected <- conn
		}
	}()
	return connected
}

func TestASignalEndsTheWaitForTheNetwork(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	connected := silentRemote(t, r)
	process, end := begin(r, "sync")
	conn := <-connected
	defer conn.Close()
	r.OK(process.Signal(syscall.SIGTERM))
	equal(t, "the error", end().Get("error_code"), "INTERRUPTED")
}

func TestACanceledMCPCallStopsWaiting(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Commit(".kittify/config.yaml", r.Read(".kittify/config.yaml")+"sync: {online: true}\n")
	r.Mission("m", "WP01")
	connected := silentRemote(t, r)
	server := r.Command(filepath.Join(bin, "git-kitty"), "mcp")
	requests, err := server.StdinPipe()
	r.OK(err)
	r.OK(server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	send := func(message string) { fmt.Fprintf(requests, "{\"jsonrpc\":\"2.0\",%s}\n", message) }
	send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	send(`"method":"notifications/initialized"`)
	send(`"id":2,"method":"tools/call","params":{"name":"implement","arguments":{"mission":"m","wp":"WP01"}}`)
	conn := <-connected
	defer conn.Close()

	send(`"method":"notifications/cancelled","params":{"requestId":2}`)
	r.OK(conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(conn)
	equal(t, "how the connection ended", err, nil)
}

func TestACanceledCommandCanStillCleanUp(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	s, err := store.Open(m.Dir)
	m.OK(err)
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	s.Repo.SetContext(ctx)
	held := holdLock(t, m.Repo, m.ID)

	time.AfterFunc(100*time.Millisecond, cancel)
	_, err = s.Lock(m.ID)
	equal(t, "whether the wait was interrupted", fault.Is(err, fault.Interrupted), true)

	time.AfterFunc(100*time.Millisecond, func() { held.Close() })
	release, err := s.Lock(m.ID)
	m.OK(err)
	release()
}

// The daemon has the hook's environment and streams, but the hold that it was told of has ended.
func TestADaemonFromAHookQueuesLikeAnyOther(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Draft("m", "WP01")
	r.Write(".git/hooks/post-commit", `#!/bin/sh
sh -c '
	for _ in $(seq 1200); do [ -e ../go ] || sleep 0.1; done
	echo $$ >../pid.new && mv ../pid.new ../pid
	exec git-kitty move WP01 --to blocked --mission m >/dev/null 2>&1
' &
`)
	m.Must("finalize")
	held := holdLock(t, r, m.ID)
	r.Write("../go", "")
	pid := 0
	eventually(t, "the daemon woke", func() bool {
		written, _ := os.ReadFile(r.Path("../pid"))
		_, err := fmt.Sscan(string(written), &pid)
		return err == nil
	})
	untilQueued(t, pid)
	equal(t, "the board while the lock is held", m.Board(), "planned")
	r.OK(held.Close())
	eventually(t, "the daemon had its turn", func() bool { return m.Board() == "blocked" })
}
