// Command git-kitty-forge is what git kitty starts to talk to GitHub, GitLab or Gitea.
package main

import "github.com/git-kitty/git-kitty/pkg/cli/forge"

func main() { forge.Main() }
