package stories

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// as does a step as someone else, or as the user on another machine: "as maintainer STEP" or "as author@laptop STEP".
// Each has a database and a cache of their own, and uses the command line.
func (s *stage) as(args []string) {
	env, db, interrupt, server := maps.Clone(s.Env), s.db, s.interrupt, s.server
	who, machine, _ := strings.Cut(args[0], "@")
	home := filepath.Join(s.Home, cmp.Or(machine, who))
	s.Env["GH_TOKEN"], s.Env["GH_ENTERPRISE_TOKEN"] = s.Hub.Token(who), s.Hub.Token(who)
	s.Env["XDG_STATE_HOME"], s.Env["XDG_CACHE_HOME"] = filepath.Join(home, "state"), filepath.Join(home, "cache")
	s.db, s.server, s.others[args[0]] = sync.OnceValue(s.Store), nil, true
	s.step(args[1:])
	s.Env, s.db, s.interrupt, s.server = env, db, interrupt, server
}

// loseDatabase starts the user on an empty database, in the same place.
func (s *stage) loseDatabase([]string) {
	s.must(s.db().Close())
	s.must(os.RemoveAll(s.Folders().State))
	s.db = sync.OnceValue(s.Store)
}
