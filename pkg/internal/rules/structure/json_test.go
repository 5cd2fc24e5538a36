package structure

import "testing"

func TestMergeJSONObjects(t *testing.T) {
	runMergeCases(t, JSON, []mergeCase{
		{
			name: "new keys at the end",
			base: `{
  "a": 1
}
`,
			ours: `{
  "a": 1,
  "c": 3
}
`,
			theirs: `{
  "a": 1,
  "b": 2
}
`,
			want: `{
  "a": 1,
  "b": 2,
  "c": 3
}
`,
		},
		{
			name: "new keys in an empty object",
			base: `{
  "d": {}
}
`,
			ours: `{
  "d": {
    "b": 2
  }
}
`,
			theirs: `{
  "d": {
    "a": 1
  }
}
`,
			want: `{
  "d": {
    "a": 1,
    "b": 2
  }
}
`,
		},
		{
			name:   "a section that both created",
			base:   "{}",
			ours:   `{"d": {"b": 2}}`,
			theirs: `{"d": {"a": 1}}`,
			want:   `{"d": {"a": 1, "b": 2}}`,
		},
		{
			name:   "a file that both created",
			ours:   `{"a":1,"c":3}`,
			theirs: `{"a": 1, "b": 2}`,
			want:   `{"a":1,"b": 2,"c":3}`,
		},
		{
			name:   "the order of npm",
			base:   `{"@x/y": 0}`,
			ours:   `{"@x/y": 0, "a-b": 1, "Z": 1}`,
			theirs: `{"@x/y": 0, "a_b": 2, "a1": 2}`,
			want:   `{"@x/y": 0, "a_b": 2, "a-b": 1, "a1": 2, "Z": 1}`,
		},
		{
			name:   "an unsorted object",
			base:   `{"n": 1, "d": 2}`,
			ours:   `{"n": 1, "d": 2, "b": 3}`,
			theirs: `{"n": 1, "z": 4, "d": 2}`,
			want:   `{"n": 1, "z": 4, "d": 2, "b": 3}`,
		},
		{
			name:   "their new order",
			base:   `{"a": 1, "b": 2}`,
			ours:   `{"a": 9, "b": 2}`,
			theirs: `{"b": 2, "a": 1}`,
			want:   `{"b": 2, "a": 9}`,
		},
		{
			name:   "the same change twice",
			base:   `{"a": 1, "b": 2}`,
			ours:   `{"a": "x"}`,
			theirs: `{"a": "\u0078"}`,
			want:   `{"a": "x"}`,
		},
		{
			name: "the last keys deleted",
			base: `{
  "a": 1,
  "b": 2
}
`,
			ours: `{
  "a": 1
}
`,
			theirs: `{
  "b": 2
}
`,
			want: "{}\n",
		},
		{
			name: "two values for a key",
			base: `{
  "d": {
    "p": 1
  }
}
`,
			ours: `{
  "d": {
    "a": 0,
    "p": 2
  }
}
`,
			theirs: `{
  "d": {
    "p": 3,
    "z": 0
  }
}
`,
			clashes: []string{"d.p"},
			rest: trio[string]{
				base: `{
  "d": {
    "a": 0,
    "p": 1,
    "z": 0
  }
}
`,
				ours: `{
  "d": {
    "a": 0,
    "p": 2,
    "z": 0
  }
}
`,
				theirs: `{
  "d": {
    "a": 0,
    "p": 3,
    "z": 0
  }
}
`,
			},
		},
		{
			name: "delete against change",
			base: `{
  // why
  "a": 1,
  "b": 2
}
`,
			ours: `{
  "b": 3
}
`,
			theirs: `{
  // why
  "a": 5,
  "b": 2
}
`,
			clashes: []string{"a"},
			rest: trio[string]{
				base: `{
  // why
  "a": 1,
  "b": 3
}
`,
				ours: `{
  "b": 3
}
`,
				theirs: `{
  // why
  "a": 5,
  "b": 3
}
`,
			},
		},
		{
			name:    "a deleted section against a new key in it",
			base:    `{"d": {}, "v": 1}`,
			ours:    `{"v": 2}`,
			theirs:  `{"d": {"a": 1}, "v": 3}`,
			clashes: []string{"d", "v"},
		},
		{
			name:    "two values for the whole file",
			base:    "1",
			ours:    "2",
			theirs:  "3",
			clashes: []string{"the whole file"},
		},
	})
}

func TestMergeJSONKeepsLayout(t *testing.T) {
	runMergeCases(t, JSON, []mergeCase{
		{
			name: "tabs, CRLF, a byte order mark and no final newline",
			base: `{
  "a": 1
}
`,
			ours: "\ufeff{\r\n\t\"a\": 1.50e1\r\n}",
			theirs: `{
  "a": 1,
  "b": {
    "c": "\u00e9"
  }
}
`,
			want: "\ufeff{\r\n\t\"a\": 1.50e1,\r\n\t\"b\": {\r\n\t\t\"c\": \"\\u00e9\"\r\n\t}\r\n}",
		},
		{
			name: "one line against many",
			base: `{ "b": 1 }`,
			ours: `{ "b": 2 }`,
			theirs: `{
  "a": 0,
  "b": 1
}
`,
			want: `{ "a": 0, "b": 2 }`,
		},
		{
			name: "trailing commas and blank lines",
			base: `{
  "a": 1,
  "c": 3,
}
`,
			ours: `{
  "a": 2,
  "c": 3,
}
`,
			theirs: `{
  "a": 1,

  "c": 3,
  "d": 4
}
`,
			want: `{
  "a": 2,

  "c": 3,
  "d": 4,
}
`,
		},
		{
			name: "comments come with their entries",
			base: `{
  "a": 1 // one
}
`,
			ours: `{
  "a": 1, // one
  // ours
  "c": 3
}
`,
			theirs: `// head
{
  "a": 1, // one
  // theirs
  "b": 2 /* two */
}
`,
			want: `// head
{
  "a": 1, // one
  // theirs
  "b": 2, /* two */
  // ours
  "c": 3
}
`,
		},
		{
			name: "the same comment above two new keys",
			base: "{}",
			ours: `{
  // pinned
  "a": 1
}
`,
			theirs: `{
  // pinned
  "b": 2
}
`,
			want: `{
  // pinned
  "a": 1,
  // pinned
  "b": 2
}
`,
		},
		{
			name: "options switched on in one run of comments",
			base: `{
  // "x": 1,
  // "m": 2,
  // "b": 3,
  "c": 0
}
`,
			ours: `{
  // "x": 1,
  // "m": 2,
  "b": 3,
  "c": 0
}
`,
			theirs: `{
  "x": 1,
  // "m": 2,
  // "b": 3,
  "c": 0
}
`,
			want: `{
  "x": 1,
  // "m": 2,
  "b": 3,
  "c": 0
}
`,
		},
		{
			name: "their comment on our value",
			base: `{
  "a": 1
}
`,
			ours: `{
  "a": 2
}
`,
			theirs: `{
  "a": 1 // why
}
`,
			want: `{
  "a": 2 // why
}
`,
		},
		{
			name: "a line comment in a one-line object",
			base: `{"a": 1}`,
			ours: `{"a": 2}`,
			theirs: `{
  "a": 1 // why
}
`,
			want: `{"a": 2 // why
}`,
		},
		{
			name: "two comments on one line",
			base: `{
  "a": 1
}
`,
			ours: `{
  "a": 1 // x
}
`,
			theirs: `{
  "a": 1 // y
}
`,
			clashes: []string{"a"},
		},
	})
}

func TestMergeJSONArrays(t *testing.T) {
	runMergeCases(t, JSON, []mergeCase{
		{
			name:   "changed on one side",
			base:   `{"k": [1, 1]}`,
			ours:   `{"k": [1, 1]}`,
			theirs: `{"k": [{}, 1]}`,
			want:   `{"k": [{}, 1]}`,
		},
		{
			name:   "additions and removals",
			base:   `{"files": ["a", "b"]}`,
			ours:   `{"files": ["b", "c"]}`,
			theirs: `{"files": ["a", "b", "d"]}`,
			want:   `{"files": ["b", "c", "d"]}`,
		},
		{
			name:   "additions to an empty array",
			base:   `{"files": []}`,
			ours:   `{"files": ["a"]}`,
			theirs: `{"files": ["b"]}`,
			want:   `{"files": ["a", "b"]}`,
		},
		{
			name:   "neighbours replaced",
			base:   `{"k": ["error", "always"]}`,
			ours:   `{"k": ["error", "never"]}`,
			theirs: `{"k": ["warn", "always"]}`,
			want:   `{"k": ["warn", "never"]}`,
		},
		{
			name:    "one element replaced twice",
			base:    `{"lib": ["es2020"]}`,
			ours:    `{"lib": ["es2021"]}`,
			theirs:  `{"lib": ["es2022"]}`,
			clashes: []string{"lib"},
		},
		{
			name:    "replaced against removed",
			base:    `{"lib": ["dom", "es2020"]}`,
			ours:    `{"lib": ["dom"]}`,
			theirs:  `{"lib": ["dom", "es2022"]}`,
			clashes: []string{"lib"},
		},
		{
			name:    "reordered against added",
			base:    `{"k": ["a", "b"]}`,
			ours:    `{"k": ["b", "a"]}`,
			theirs:  `{"k": ["a", "b", "c"]}`,
			clashes: []string{"k"},
		},
		{
			name:    "one addition in two places",
			base:    `{"k": ["a"]}`,
			ours:    `{"k": ["a", "x"]}`,
			theirs:  `{"k": ["x", "a"]}`,
			clashes: []string{"k"},
		},
		{
			name:    "repeated elements",
			base:    `{"k": [1, 1]}`,
			ours:    `{"k": [1, 1, 2]}`,
			theirs:  `{"k": [1, 1, 3]}`,
			clashes: []string{"k"},
		},
		{
			name:    "objects",
			base:    `{"k": []}`,
			ours:    `{"k": [{"a": 1}]}`,
			theirs:  `{"k": [{"b": 1}]}`,
			clashes: []string{"k"},
		},
		{
			name:    "options of a command",
			base:    `{"k": ["run"]}`,
			ours:    `{"k": ["run", "-p", "80"]}`,
			theirs:  `{"k": ["run", "-p", "90"]}`,
			clashes: []string{"k"},
		},
		{
			name:    "arguments of a command",
			base:    `{"args": ["run"]}`,
			ours:    `{"args": ["run", "a"]}`,
			theirs:  `{"args": ["run", "b"]}`,
			clashes: []string{"args"},
		},
		{
			name:    "created on both sides",
			base:    "{}",
			ours:    `{"lib": ["es2021"]}`,
			theirs:  `{"lib": ["es2022"]}`,
			clashes: []string{"lib"},
			rest: trio[string]{
				base:   "{}",
				ours:   `{"lib": ["es2021"]}`,
				theirs: `{"lib": ["es2022"]}`,
			},
		},
	})
}
