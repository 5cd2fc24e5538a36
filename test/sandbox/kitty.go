package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Reply is the outcome of git kitty --json.
type Reply struct {
	Result
	Value any
}

// Kitty runs git kitty --json, whatever its exit code.
func (r Repo) Kitty(args ...string) Reply {
	args = append(slices.Clone(args), "--json")
	return r.Reply(args, r.Run("git", append([]string{"kitty"}, args...)...))
}

// Reply reads and checks the outcome of git kitty with the given arguments.
func (r Repo) Reply(args []string, result Result) Reply {
	reply := Reply{Result: result}
	if strings.HasPrefix(result.Stderr, "killed at") {
		reply.Exit = -1
		return reply
	}
	err := json.Unmarshal([]byte(result.Stdout), &reply.Value)
	if err == nil && r.Check != nil {
		err = r.Check(args, result)
	}
	if err != nil {
		r.Fatalf("git kitty %q: %v\nexit %d\n%s%s", args, err, result.Exit, result.Stdout, result.Stderr)
	}
	return reply
}

// Must is Kitty for a command that must succeed.
func (r Repo) Must(args ...string) Reply {
	reply := r.Kitty(args...)
	if reply.Exit != 0 {
		r.Fatalf("git kitty %q in %s: exit %d\n%s%s", args, r.Dir, reply.Exit, reply.Stdout, reply.Stderr)
	}
	return reply
}

// Get returns the value at a path such as lanes.0.wp_ids, as text. In a list, *
// is every entry, -1 the last and len the length. Lists read [a,b], and what is
// not there reads <absent>.
func (r Reply) Get(path string) string { return render(r.Value, strings.Split(path, ".")) }

// List returns the entries of the list at a path, if none has a comma.
func (r Reply) List(path string) []string {
	return strings.FieldsFunc(r.Get(path), func(r rune) bool { return r == '[' || r == ']' || r == ',' })
}

func render(v any, path []string) string {
	const absent = "<absent>"
	list, isList := v.([]any)
	object, isObject := v.(map[string]any)
	switch text, isText := v.(string); {
	case len(path) == 0 && isText:
		return text
	case len(path) == 0 && !isList:
		data, _ := json.Marshal(v)
		return string(data)
	case len(path) == 0:
		return render(v, []string{"*"})
	case isObject:
		if inner, ok := object[path[0]]; ok {
			return render(inner, path[1:])
		}
	case isList && path[0] == "len":
		return strconv.Itoa(len(list))
	case isList && path[0] == "*":
		entries := make([]string, len(list))
		for i, entry := range list {
			entries[i] = render(entry, path[1:])
		}
		return "[" + strings.Join(entries, ",") + "]"
	case isList:
		if i, err := strconv.Atoi(path[0]); err == nil && -len(list) <= i && i < len(list) {
			return render(list[(i+len(list))%len(list)], path[1:])
		}
	}
	return absent
}

// Project makes the folder a repository and a project, with all that is in it committed.
func (r Repo) Project() Repo {
	r.Write("README.md", "An app\n")
	r.Git("init", "-q")
	r.Must("init")
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Start")
	return r
}

// Plain makes a repository with one commit, which has never seen git kitty.
func (r Repo) Plain() Repo {
	r.Write("README.md", "An app\n")
	r.Git("init", "-q")
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Start")
	return r
}

// Mission is a mission in a sandbox.
type Mission struct {
	Repo
	Slug, ID string
}

// Draft creates a mission and writes its work packages. Each is given as its
// code, then any of: a pattern that it owns, ~a.go for one that it shares, <WP01
// for a dependency, +T001 for a subtask and @FR-001 for a requirement. Without
// any pattern, WP01 owns src/wp01/**.
func (r Repo) Draft(name string, wps ...string) Mission {
	created := r.Must("mission", "create", name)
	m := Mission{r, created.Get("mission_slug"), created.Get("mission_id")}
	for _, wp := range wps {
		m.WriteWP(wp)
	}
	return m
}

// Mission is Draft, and then finalize.
func (r Repo) Mission(name string, wps ...string) Mission {
	m := r.Draft(name, wps...)
	m.Must("finalize")
	return m
}

// WriteWP writes the file of a work package that is given as for Draft.
func (m Mission) WriteWP(spec string) {
	words := strings.Fields(spec)
	lists := map[string][]string{"<": {}, "+": {}, "@": {}, "~": {}}
	owned := []string{}
	for _, word := range words[1:] {
		if list, marked := lists[word[:1]]; marked {
			lists[word[:1]] = append(list, word[1:])
		} else {
			owned = append(owned, word)
		}
	}
	if len(owned)+len(lists["~"]) == 0 {
		owned = []string{"src/" + strings.ToLower(words[0]) + "/**"}
	}
	flow := func(list []string) []byte {
		data, _ := json.Marshal(list)
		return data
	}
	files := fmt.Sprintf("owned_files: %s\n", flow(owned))
	if len(lists["~"]) > 0 {
		files += fmt.Sprintf("shared_files: %s\n", flow(lists["~"]))
	}
	m.Write(filepath.Join(m.Folder(), "tasks", words[0]+".md"), fmt.Sprintf(
		"---\nwork_package_id: %s\ntitle: Part %s\ndependencies: %s\n%ssubtasks: %s\nrequirement_refs: %s\n---\nBuild part %[2]s.\n",
		words[0], words[0][2:], flow(lists["<"]), files, flow(lists["+"]), flow(lists["@"])))
}

// Folder returns the mission's folder, relative to the checkout.
func (m Mission) Folder() string { return filepath.Join("kitty-specs", m.Slug) }

// At returns the same mission, as another checkout or clone has it.
func (m Mission) At(r Repo) Mission { return Mission{r, m.Slug, m.ID} }

// Kitty is Repo.Kitty about this mission.
func (m Mission) Kitty(args ...string) Reply {
	return m.Repo.Kitty(append(slices.Clone(args), "--mission", m.Slug)...)
}

// Must is Repo.Must about this mission.
func (m Mission) Must(args ...string) Reply {
	return m.Repo.Must(append(slices.Clone(args), "--mission", m.Slug)...)
}

// Start has the agent a1 implement a work package, and returns its workspace.
func (m Mission) Start(wp string) Repo {
	return m.In(m.Must("implement", wp, "--agent", "a1").Get("workspace_path"))
}

// HandIn starts a work package, commits pairs of a file and its content, and
// hands it in. Without any, WP01 writes src/wp01/f.txt.
func (m Mission) HandIn(wp string, files ...string) Repo {
	lane := m.Start(wp)
	if len(files) == 0 {
		files = []string{"src/" + strings.ToLower(wp) + "/f.txt", wp + "\n"}
	}
	for pair := range slices.Chunk(files, 2) {
		if pair[1] == "-" {
			lane.OK(os.Remove(lane.Path(pair[0])))
			lane.Git("commit", "-q", "-a", "-m", "Remove "+pair[0])
		} else {
			lane.Commit(pair[0], pair[1])
		}
	}
	m.Must("move", wp, "--to", "for_review", "--agent", "a1")
	return lane
}

// Approve is HandIn, and then an approval by r1.
func (m Mission) Approve(wp string, files ...string) Repo {
	lane := m.HandIn(wp, files...)
	m.Must("review", wp, "--approve", "--agent", "r1")
	return lane
}

// Board returns the work packages' lanes in the order of their codes, such as "done planned".
func (m Mission) Board() string {
	return strings.Join(m.Must("status").List("work_packages.*.lane"), " ")
}
