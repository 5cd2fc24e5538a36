package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const meterVariable = "KITTY_TEST_METER"

// A process's peak counts the memory of the one that started it, which for the
// tests is large. So the test program also serves as a small meter: it runs its
// arguments, and prints their peak.
func init() {
	if os.Getenv(meterVariable) == "" {
		return
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdout = os.Stdout
	_ = cmd.Run() // the exit code is passed on
	fmt.Fprint(os.Stderr, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	syscall.Exit(cmd.ProcessState.ExitCode())
}

// peakMemory takes a mission with this log through the commands that read logs.
// It returns the most memory that each of them held, in the system's own unit.
func peakMemory(t *testing.T, line func(n int) string) map[string]int64 {
	size := scale("KITTY_LOG_MB", 8) << 20
	r := newSandbox(t).Project()
	m := r.Draft("m", "WP01")
	var log strings.Builder
	for n := 0; log.Len() < size; n++ {
		log.WriteString(line(n) + "\n")
	}
	file := filepath.Join(m.Folder(), "status.events.jsonl")
	r.Write(file, log.String())

	self, err := os.Executable()
	r.OK(err)
	peaks := map[string]int64{}
	measure := func(args ...string) {
		r.OK(os.RemoveAll(r.Path(".git/kitty/cache")))
		result := r.With(meterVariable+"=1").Run(self, slices.Concat([]string{"git", "kitty"}, args, []string{"--json"})...)
		if result.Exit != 0 && !strings.Contains(result.Stdout, "DOCTOR_FINDINGS") {
			t.Fatalf("%q: %s%s", args, result.Stdout, result.Stderr)
		}
		peaks[args[0]], err = strconv.ParseInt(result.Stderr, 10, 64)
		r.OK(err)
	}
	measure("status", "--mission", m.Slug)
	measure("finalize", "--mission", m.Slug)
	m.Approve("WP01")
	r.Git("branch", "before")
	measure("merge", "--mission", m.Slug)
	measure("check", "before..main")
	measure("doctor")
	equal(t, "every line is kept", strings.HasPrefix(r.Read(file), log.String()), true)
	return peaks
}

func TestADamagedLogTakesNoMoreMemoryThanASoundOne(t *testing.T) {
	t.Parallel()
	sound := peakMemory(t, func(n int) string {
		return fmt.Sprintf(`{"event_id":"%026d","at":"2020-01-01T00:00:00.000000+00:00","actor":"a1","mission_slug":"m","wp_id":"WP09","kind":"annotation","delta":{"note":"%0200d"}}`, n, n)
	})
	t.Log("sound", sound)
	for name, line := range map[string]func(int) string{
		"empty objects": func(int) string { return "{}" },
		"no JSON":       func(int) string { return "x" },
		"empty records": func(n int) string { return fmt.Sprintf(`{"event_type":"%d"}`, n) },
		"distinct junk": func(n int) string { return fmt.Sprintf(`{"n":%d}`, n) },
	} {
		damaged := peakMemory(t, line)
		t.Log(name, damaged)
		for command, peak := range damaged {
			if peak > sound[command] {
				t.Errorf("%s: %s takes %d, and on a sound log %d", name, command, peak, sound[command])
			}
		}
	}
}
