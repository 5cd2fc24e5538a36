package resolve

import "testing"

func TestTheMethodOfAFile(t *testing.T) {
	t.Parallel()
	rules := Rules{
		{Pattern: "**/*.json", Method: Structure},
		{Pattern: "package-lock.json", Method: Command, Command: "npm install"},
		{Pattern: "vendor/**", Method: Text},
		{Pattern: "CHANGELOG.md", Method: Union},
	}
	for _, c := range []struct {
		name      string
		rules     Rules
		file      string
		attribute Attribute
		want      Method
	}{
		{"a manifest needs no rule", nil, "package.json", Plain, Structure},
		{"nor does one in a folder", nil, "tools/lint/go.mod", Plain, Structure},
		{"other JSON does", nil, "tsconfig.json", Plain, Text},
		{"a pattern gives one", rules, "web/tsconfig.json", Plain, Structure},
		{"the last match holds", rules, "package-lock.json", Plain, Command},
		{"text turns a built-in rule off", rules, "vendor/a/go.mod", Plain, Text},
		{"a pattern starts at the root", rules, "docs/CHANGELOG.md", Plain, Text},
		{"a driver comes before a built-in rule", nil, "package.json", HasDriver, Driver},
		{"and before a command", rules, "package-lock.json", HasDriver, Driver},
		{"a binary file is not joined", rules, "CHANGELOG.md", Unmergeable, Text},
		{"but may be written again", rules, "package-lock.json", Unmergeable, Command},
	} {
		if got := c.rules.For(c.file).Under(c.attribute).Method; got != c.want {
			t.Errorf("%s: %s merges by %s, want %s", c.name, c.file, got, c.want)
		}
	}
}
