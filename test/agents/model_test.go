//go:build agents

package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// scene is what the model does when a prompt has a cue. Once its steps are played, it says that it is done.
type scene struct {
	cue   string
	steps []step
}

// step is a shell command, or else a file to write.
type step struct{ command, file string }

// model answers in the wire format of each of the agents' APIs.
type model struct {
	sync.Mutex
	script []scene
	// status, if set, is the answer to so many requests.
	status, failures int
	// resumed is set once a request has held two scenes.
	resumed bool
}

// move is one answer: a call of a tool, or with no tool, words.
type move struct {
	id, tool  string
	arguments map[string]string
}

const lastWords = "That is done."

// request is the part that all formats have, each in its own way.
type request struct {
	Tools []struct {
		Name                 string
		Function             struct{ Name string }
		FunctionDeclarations []struct{ Name string }
	}
}

func (r request) toolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Name, tool.Function.Name)
		for _, declared := range tool.FunctionDeclarations {
			names = append(names, declared.Name)
		}
	}
	return names
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	defer m.Unlock()
	body, _ := io.ReadAll(r.Body) // what is cut short has no cue
	var parsed request
	_ = json.Unmarshal(body, &parsed) // and no tools
	speak := dialectOf(r.URL.Path)
	switch {
	case speak == nil:
		http.NotFound(w, r)
	case m.failures > 0 && len(parsed.Tools) > 0:
		m.failures--
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(m.status)
		fmt.Fprintf(w, `{"type":"error","error":{"code":%d,"type":"scripted","message":"the scripted model refuses"}}`, m.status)
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		speak(w, m.next(string(body), parsed.toolNames()))
	}
}

// next keeps no state: the cue that comes last says which scene it is, and each call carries a tag that shows it to have been played.
func (m *model) next(conversation string, tools []string) move {
	present, latest, cues := -1, -1, 0
	for i, s := range m.script {
		at := strings.LastIndex(conversation, s.cue)
		if at > latest {
			present, latest = i, at
		}
		if strings.Contains(conversation, tag(i, 0)) {
			cues++
		}
	}
	m.resumed = m.resumed || cues > 1
	if present < 0 || len(tools) == 0 {
		return move{}
	}
	for i, s := range m.script[present].steps {
		if !strings.Contains(conversation, tag(present, i)) {
			return s.move(tag(present, i), tools)
		}
	}
	return move{}
}

func tag(scene, step int) string { return fmt.Sprintf("scene_%d_step_%d", scene, step) }

func (s step) move(tag string, tools []string) move {
	offered := func(names ...string) string {
		i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(tools, name) })
		if i < 0 {
			return ""
		}
		return names[i]
	}
	writer := offered("Write", "write_file", "write")
	switch {
	case s.file != "" && writer == "write":
		return move{id: tag, tool: writer, arguments: map[string]string{"filePath": s.file, "content": tag}}
	case s.file != "" && writer != "":
		return move{id: tag, tool: writer, arguments: map[string]string{"file_path": s.file, "content": tag}}
	case s.file != "":
		s.command = fmt.Sprintf("mkdir -p $(dirname %s) && echo %s >%[1]s", s.file, tag)
	}
	command := s.command + " # " + tag
	shell := offered("Bash", "run_shell_command", "bash", "exec_command")
	if shell == "exec_command" {
		return move{id: tag, tool: shell, arguments: map[string]string{"cmd": command}}
	}
	return move{id: tag, tool: shell, arguments: map[string]string{"command": command, "description": "A step"}}
}
