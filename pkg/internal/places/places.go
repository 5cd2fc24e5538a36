// Package places lists every name under which git kitty keeps something in a
// repository. Released versions read these, so none may be renamed.
package places
