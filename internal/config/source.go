package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// RepoFile is a repository's own settings file. It is read from the base branch, never from a pull request.
const RepoFile = ".buddhi.yaml"

const reposKey = "repos"

// Source is the user's environment and settings file, read once. It is safe for concurrent use.
type Source struct {
	Folders Folders
	// File is the settings file that was read, or "" if the user has none.
	File string

	env     Env
	root    *yaml.Node
	repos   []repoSection // patterns before exact names
	notices []string
}

type repoSection struct {
	pattern string
	node    *yaml.Node
}

// Load reads and checks the user's file, or the Python tool's while there is none.
func Load(env Env) (*Source, error) {
	folders, err := FindFolders(env)
	if err != nil {
		return nil, err
	}
	s := &Source{Folders: folders, env: env, root: mapping()}
	doc, err := readDocument(folders.ConfigFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.adoptOriginal()
		return s, nil
	case err != nil:
		return nil, err
	}
	return s, s.adopt(doc)
}

func readDocument(path string) (document, error) {
	file, err := os.Open(path)
	if err != nil {
		return document{}, err
	}
	defer file.Close()
	return parseDocument(path, file)
}

func (s *Source) adopt(doc document) (err error) {
	s.File, s.root = doc.name, doc.root()
	if s.env("BUDDHI_CONFIG") != "" && isOriginal(s.root) {
		s.root = s.translate(s.root, fromUser)
	}
	if err := s.try(s.root, fromUser); err != nil {
		return err
	}
	s.repos, err = s.repoSections()
	return err
}

// try checks a part of the user's file by itself.
func (s *Source) try(node *yaml.Node, from source) error {
	scratch := Defaults()
	return s.decoder(from, &scratch).apply(node)
}

func (s *Source) decoder(from source, into *Settings) *decoder {
	return &decoder{source: from, name: s.File, env: s.env, into: into}
}

func (s *Source) repoSections() ([]repoSection, error) {
	var sections []repoSection
	scratch := Defaults()
	d := s.decoder(fromUserForRepo, &scratch)
	for _, top := range entriesOf(s.root) {
		if !top.is(reposKey) || isNull(top.value) {
			continue
		}
		if followed(top.value).Kind != yaml.MappingNode {
			return nil, d.fail(top.key, reposKey, errors.New(`expected lines such as "OWNER/REPO:", each with settings below it`))
		}
		lines := map[string]int{}
		for _, e := range entriesOf(top.value) {
			pattern := repoPattern(e.key.Value)
			if err := checkRepoPattern(pattern); err != nil {
				return nil, d.fail(e.key, reposKey, err)
			}
			if first, twice := lines[pattern]; twice {
				return nil, d.fail(e.key, reposKey, fmt.Errorf("%s is already set on line %d: keep one", pattern, first))
			}
			if err := d.apply(e.value); err != nil {
				return nil, err
			}
			lines[pattern] = e.key.Line
			sections = append(sections, repoSection{pattern, e.value})
		}
	}
	slices.SortStableFunc(sections, func(a, b repoSection) int { return strings.Count(b.pattern, "*") - strings.Count(a.pattern, "*") })
	return sections, nil
}

var (
	// repoAddress is a repository's page or a remote. The port of an ssh remote is not the server's.
	repoAddress = text.Pattern(`^(?:https?://(?:[^/@]*@)?([^/]+)/|(?:ssh|git)://(?:[^/@]*@)?([^/:]+)(?::\d+)?/|[^/@]+@([^/:]+):)([^/]+/[^/]+)$`)
	repoShape   = text.Pattern(`^(?:[\pL\d_.*?:-]+/)?[\w.*?-]+/[\w.*?-]+$`)
)

// repoPattern gives a repository, however it was typed or pasted, as OWNER/REPO or HOST/OWNER/REPO.
func repoPattern(typed string) string {
	pattern := strings.TrimSuffix(strings.TrimRight(lowered(unquoted(typed)), "/"), ".git")
	if m := repoAddress().FindStringSubmatch(pattern); m != nil {
		pattern = m[1] + m[2] + m[3] + "/" + m[4]
	}
	if rest, ok := strings.CutPrefix(pattern, "www.github.com/"); ok {
		return "github.com/" + rest
	}
	return pattern
}

func checkRepoPattern(pattern string) error {
	if !repoShape().MatchString(pattern) || path.Dir(pattern) == "github.com" {
		return fmt.Errorf("%s is not OWNER/REPO or HOST/OWNER/REPO, where * may stand for any text", quoted(pattern))
	}
	return nil
}

func matchesRepo(pattern string, repo review.Repo) bool {
	name := repo.String()
	if strings.Count(pattern, "/") > 1 {
		name = repo.Key()
	}
	matched, _ := path.Match(lowered(pattern), lowered(name))
	return matched && repo.Name != ""
}

// Resolve gives the settings for a repository, or with the zero Repo those that hold everywhere.
// repoFile is the content of RepoFile, or nil.
func (s *Source) Resolve(repo review.Repo, repoFile []byte, flags Layer) (Settings, error) {
	settings := Defaults()
	settings.Notices = slices.Clone(s.notices)
	if err := settings.applyRepoFile(repoFile); err != nil {
		return Settings{}, err
	}
	if err := s.decoder(fromUser, &settings).apply(s.root); err != nil {
		return Settings{}, err
	}
	for _, section := range s.repos {
		if matchesRepo(section.pattern, repo) {
			if err := s.decoder(fromUserForRepo, &settings).apply(section.node); err != nil {
				return Settings{}, err
			}
		}
	}
	if err := settings.applyVariables(s.env); err != nil {
		return Settings{}, err
	}
	node, err := flags.node()
	if err == nil {
		err = (&decoder{source: fromFlags, name: commandLine, env: s.env, into: &settings}).apply(node)
	}
	if err != nil {
		return Settings{}, err
	}
	settings.capRepoLimits()
	err = settings.finish()
	return settings, err
}

func (s *Settings) applyRepoFile(content []byte) error {
	doc, err := parseDocument(RepoFile, bytes.NewReader(content))
	if err != nil {
		return err
	}
	// The user's variables are not the repository's to read.
	d := decoder{source: fromRepo, name: RepoFile, env: func(string) string { return "" }, into: s}
	if err := d.apply(doc.root()); err != nil {
		return err
	}
	if s.AutoMerge {
		return s.fault("auto_merge", errors.New("a repository's file cannot turn merging on; each user opts in, with --auto-merge or in their own config.yaml"))
	}
	return nil
}

// capRepoLimits keeps a repository from spending more of the user's money and time than they would by default.
func (s *Settings) capRepoLimits() {
	usual := Defaults()
	capLimit(s, "max_rounds", &s.MaxRounds, usual.MaxRounds)
	capLimit(s, "max_cost", &s.MaxCost, usual.MaxCost)
	capLimit(s, "max_time", &s.MaxTime, usual.MaxTime)
	capLimit(s, "tripwire_lines", &s.TripwireLines, usual.TripwireLines)
}

func capLimit[T int | float64 | time.Duration](s *Settings, key string, limit *T, most T) {
	if origin := s.origins[key]; strings.HasPrefix(origin, RepoFile+":") && (*limit == 0 || *limit > most) {
		*limit = most
		s.Notices = append(s.Notices, fmt.Sprintf("%s: %s stays at %v, since only your own settings can raise it", origin, key, most))
	}
}
