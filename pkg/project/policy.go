package project

import (
	"bytes"
	"path/filepath"
	"reflect"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
)

// Config returns the config in the main checkout.
func (p *Project) Config() (Config, error) { return p.Policy("") }

// Policy returns the config as committed on a target branch, so that no lane
// can loosen its own rules. Until there is one, the checkout's stands in.
func (p *Project) Policy(target string) (Config, error) {
	root := p.configRoot(target)
	parsed, err := p.policyIn(root, target)
	config := parsed.config
	p.Note(parsed.warnings...)
	if err != nil {
		return config, fault.From(err).Try(EditCommand(filepath.Join(root, ConfigFile)))
	}
	return config, nil
}

// RequestsGoTo returns the remote's branch on which a target takes pull requests, if merge.via says that it takes
// nothing else. It is silent about the config, whose faults are for the commands that apply it to report.
func (p *Project) RequestsGoTo(target string) (u git.Upstream, isOnlyWay bool, _ error) {
	parsed, err := p.policyIn(p.configRoot(target), target)
	if err != nil || parsed.config.Extra.Merge.Via != settings.ViaRequest {
		return u, false, nil //nolint:nilerr // as above
	}
	u, err = p.UpstreamOf(target, parsed.config)
	return u, true, err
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
	source   policySource
	config   Config
	warnings []fault.Warning
}

func (p *Project) policyIn(root, target string) (parsedPolicy, error) {
	source, err := p.readPolicySource(root, target)
	if err != nil {
		return parsedPolicy{}, err
	}
	if source.tip == "" { // the many targets that an old project has deleted all have the same policy
		target = ""
	}
	known := p.policies[target]
	if known.source.equal(source) {
		return known, nil
	}
	parsed := parsedPolicy{source: source}
	parsed.config, parsed.warnings, err = p.parsePolicy(target, source)
	if err == nil {
		p.policies[target] = parsed
	}
	return parsed, err
}

func (p *Project) configRoot(target string) string {
	if w := p.Checkout(target); w != nil {
		return p.In(w)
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

func (p *Project) parsePolicy(target string, source policySource) (Config, []fault.Warning, error) {
	file, onDisk := source.file, source.onDisk
	committed, err := p.Repo.ReadFile(source.tip, p.Prefix.Path(ConfigFile))
	if err != nil {
		return Config{}, nil, err
	}
	local, warnings, localErr := p.ParseConfig(file, onDisk)
	if committed == nil || bytes.Equal(committed, onDisk) {
		return local, warnings, localErr
	}
	c, warnings, err := p.ParseConfig(target+":"+p.Prefix.Path(ConfigFile), committed)
	local.Agents, local.Project = c.Agents, c.Project // neither is policy
	switch {
	case err != nil, onDisk == nil:
	case localErr != nil:
		warnings = append(warnings, fault.Warn(fault.ConfigDiffers, "%v; the config as committed on %s applies", localErr, target))
	case !reflect.DeepEqual(local, c):
		warnings = append(warnings, fault.Warn(fault.ConfigDiffers, "%s differs from the one committed on %s, which applies; commit it there to change the rules", file, target))
	}
	return c, warnings, err
}

// ForgetPolicies does nothing.
//
// Deprecated: Policy notices changes by itself.
func (p *Project) ForgetPolicies() {}
