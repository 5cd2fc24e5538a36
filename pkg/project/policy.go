package project

import (
	"bytes"
	"path/filepath"
	"reflect"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// Config returns the config in the main checkout.
func (p *Project) Config() (Config, error) { return p.Policy("") }

// Policy returns the config as committed on a target branch, so that no lane
// can loosen its own rules. Until there is one, the checkout's stands in.
func (p *Project) Policy(target string) (Config, error) {
	root := p.configRoot(target)
	config, err := p.policyIn(root, target)
	if err != nil {
		return config, fault.From(err).Try(EditCommand(filepath.Join(root, ConfigFile)))
	}
	return config, nil
}

// policySource is all that a policy is read from.
type policySource struct {
	// file is the checkout's config, and onDisk its content, or nil if there is none.
	file   string
	onDisk []byte
	// tip is the target's.
	tip git.OID
}

func (s policySource) equal(other policySource) bool {
	sameContent := bytes.Equal(s.onDisk, other.onDisk) && (s.onDisk == nil) == (other.onDisk == nil)
	return sameContent && s.file == other.file && s.tip == other.tip
}

// parsedPolicy saves parsing the same source again.
type parsedPolicy struct {
	source policySource
	config Config
}

func (p *Project) policyIn(root, target string) (Config, error) {
	source, err := p.readPolicySource(root, target)
	if err != nil {
		return Config{}, err
	}
	known := p.policies[target]
	if known.source.equal(source) {
		return known.config, nil
	}
	config, err := p.parsePolicy(target, source)
	if err == nil {
		p.policies[target] = parsedPolicy{source: source, config: config}
	}
	return config, err
}

func (p *Project) configRoot(target string) string {
	if w := p.Checkout(target); w != nil {
		return w.Path
	}
	return p.Root
}

func (p *Project) readPolicySource(root, target string) (policySource, error) {
	file := filepath.Join(root, ConfigFile)
	onDisk, err := files.ReadOptional(file)
	if onDisk == nil && err == nil {
		onDisk, err = p.OutsideCone(root, ConfigFile)
	}
	if err != nil {
		return policySource{}, err
	}
	tip, err := p.Repo.Branch(target)
	return policySource{file: file, onDisk: onDisk, tip: tip}, err
}

func (p *Project) parsePolicy(target string, source policySource) (Config, error) {
	file, onDisk := source.file, source.onDisk
	committed, err := p.Repo.ReadFile(source.tip, ConfigFile)
	if err != nil {
		return Config{}, err
	}
	local, warnings, localErr := ParseConfig(file, onDisk)
	if committed == nil || bytes.Equal(committed, onDisk) {
		p.Note(warnings...)
		return local, localErr
	}
	c, warnings, err := ParseConfig(target+":"+ConfigFile, committed)
	p.Note(warnings...)
	local.Agents, local.Project = c.Agents, c.Project // neither is policy
	switch {
	case err != nil, onDisk == nil:
	case localErr != nil:
		p.Note(fault.Warn(fault.ConfigDiffers, "%v; the config as committed on %s applies", localErr, target))
	case !reflect.DeepEqual(local, c):
		p.Note(fault.Warn(fault.ConfigDiffers, "%s differs from the one committed on %s, which applies; commit it there to change the rules", file, target))
	}
	return c, err
}

// ForgetPolicies does nothing.
//
// Deprecated: Policy notices changes by itself.
func (p *Project) ForgetPolicies() {}
