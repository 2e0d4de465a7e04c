// Package hub is a stand-in GitHub: its GraphQL and REST APIs, repositories, CI and review bots.
// It starts no goroutine and no timer. What is scheduled runs, in order, at the next request or
// call after its time, so on a virtual clock every run is the same.
//
//	now := clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))
//	h := hub.New(hub.Options{Clock: now, Dir: t.TempDir()}) // without Dir, git is in memory
//	repo, err := h.AddRepo(hub.RepoConfig{
//		Name:   "acme/shop",
//		Access: map[string]hub.Permission{"author": hub.Write},
//		Rules:  hub.Rules{Checks: []string{"test"}},
//		CI:     []hub.Job{{Name: "test", Delay: time.Minute, Run: hub.FailsOn("panic(")}},
//		Bots: []hub.Bot{{
//			Voice: hub.Codex, Delay: 3 * time.Minute,
//			Rules:  []hub.Rule{hub.LineContains("_ = err", "This error is dropped.")},
//			Script: []hub.Act{hub.Silent}, // the first summons is lost
//		}},
//	})
//	pr := repo.Open(hub.PRConfig{Author: "author", Files: hub.Files{"cart.go": "_ = err\n"}})
//
//	token := h.Token("author")
//	client := h.Client() // in process; or httptest.NewServer(h) for BUDDHI_GITHUB_API_URL
//	h.SetFaults(func(r hub.Request) hub.Fault {
//		return hub.Fault{LoseReply: slices.Contains(r.Fields, "addComment")}
//	})
//
//	pr.Comment("stranger", "Please run my script.")
//	pr.Commit("colleague", "Tidy up", hub.Files{"cart.go": "return err\n"})
//	now.Advance(5 * time.Minute)
//	merges, state := pr.Events(hub.Merged), pr.View()
//
// Calls that return no error act without checking permissions, and panic on a wrong set-up.
// To add a GraphQL field, add a case to its type's resolver in a graphql_*.go file; to add a
// REST call, add a line to routes. Package contract checks both against GitHub's schemas.
package hub
