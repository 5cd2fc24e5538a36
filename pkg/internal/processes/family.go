package processes

import (
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Family is the processes that one command has started. Since setsid leaves the
// process group, and an orphan loses its parent, it is also known by a mark in the environment.
type Family struct {
	// Group is the command's process group, or 0.
	Group int
	// Mark is how an entry of each member's environment begins, or "".
	Mark string
	// seen is the members found so far, by the time at which each began, since an id may be used again.
	seen map[int32]int64
}

// Members returns those that are running. It remembers them, for when their parents have ended.
func (f *Family) Members() List {
	if f.seen == nil {
		f.seen = map[int32]int64{}
	}
	running := strangers()
	var members List
	for grew := true; grew; {
		grew = false
		for _, p := range running {
			if slices.Contains(members, p.Process) || !f.includes(p, members) {
				continue
			}
			members = append(members, p.Process)
			f.seen[p.ID] = p.began
			grew = true
		}
	}
	return members
}

func (f *Family) includes(p relative, members List) bool {
	began, wasSeen := f.seen[p.ID]
	isChild := slices.Contains(members, Process{ID: p.parent})
	isMarked := f.Mark != "" && slices.ContainsFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, f.Mark) })
	isInGroup := f.Group != 0 && p.group == f.Group
	return isInGroup || isChild || isMarked || (wasSeen && began == p.began)
}

// relative is a process, with all that can tie it to a family.
type relative struct {
	Process
	parent int32
	group  int
	began  int64
	env    []string
}

// strangers lists the running processes that we may look into, without this one and those that started it.
func strangers() []relative {
	others, _ := Others() // what cannot be listed cannot be ended
	var all []relative
	for _, other := range others {
		// Each look-up fails for a process that has just ended, which then belongs to no family.
		p, r := handle(other.ID), relative{Process: Process{ID: other.ID}}
		r.parent, _ = p.Ppid()
		r.group, _ = syscall.Getpgid(int(other.ID))
		r.began, _ = p.CreateTime()
		r.env, _ = p.Environ()
		all = append(all, r)
	}
	return all
}

const pollInterval = 25 * time.Millisecond

// AwaitGroup returns once a process group is empty, or at the deadline.
func AwaitGroup(group int, deadline time.Time) {
	for isInUse(group) && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}

// isInUse does not count a process that has ended and is yet to be collected, as a signal to the group would.
func isInUse(group int) bool {
	ids, _ := process.Pids() // what cannot be listed is not waited for
	return slices.ContainsFunc(ids, func(id int32) bool {
		own, err := syscall.Getpgid(int(id))
		return err == nil && own == group && Process{ID: id}.Running()
	})
}

// End asks the members to stop, and kills those that are still there after some time.
func (f *Family) End(grace time.Duration) {
	members := f.Members()
	members.signal(syscall.SIGTERM)
	deadline := time.Now().Add(grace)
	for len(members) > 0 && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
		members = f.Members()
	}
	// A member may start another just before it dies, and one that waits for a disk does not die at all.
	const mostSweeps = 20
	for sweep := 0; len(members) > 0 && sweep < mostSweeps; sweep++ {
		members.signal(syscall.SIGKILL)
		time.Sleep(pollInterval)
		members = f.Members()
	}
}

func (l List) signal(s syscall.Signal) {
	for _, p := range l {
		_ = syscall.Kill(int(p.ID), s) // it may have ended already
	}
}
