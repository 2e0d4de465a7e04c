// Package triage joins Buddhi to the kernel. It fills the five seams and the adapter,
// turns cases into items, and turns dispositions into what the loop does.
package triage

import (
	"context"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

// Settings is the part of the pack that a user chooses.
type Settings struct {
	Budget  int
	Pacing  buddhi.Pacing
	HardCap bool
	Zone    *time.Location
	// DailyCost is the model spend of a day.
	DailyCost buddhi.Cost
	Autonomy  buddhi.AutonomyMode
	// Levels names the model for each effort, lowest first.
	Levels []buddhi.Level
	// ShareOut keeps part of the day for repositories that have asked little, so that a noisy one cannot take it all.
	ShareOut bool
}

const (
	// The keys of an item's Meta.
	declined, severity = "declined", "severity"
	// firstTrust takes two or three overrulings to lose.
	firstTrust = 3
)

// Pack gives the loop's policy.
func Pack(s Settings) buddhi.PolicyPack {
	pack := buddhi.StandardPack()
	pack.Name, pack.Levels = "buddhi-review", s.Levels
	pack.Discard = []func(buddhi.Item) bool{func(item buddhi.Item) bool { return item.Meta[declined] == true }}
	pack.Budget, pack.Pacing, pack.HardCap, pack.Zone = s.Budget, s.Pacing, s.HardCap, s.Zone
	// A nit needs no confidence at all.
	pack.JudgmentThreshold, pack.JudgmentCap, pack.DailyCost = 0, 1, s.DailyCost
	// Every verdict is on the pull request and in the digest, so a careful loop makes no spot check until one is overruled.
	pack.Autonomy.Mode, pack.Autonomy.Start, pack.Autonomy.CheckAfter, pack.Autonomy.Presume = s.Autonomy, firstTrust, true, s.Autonomy == buddhi.Careful
	if s.ShareOut {
		pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {Reserve: s.Budget / 3}}
	}
	return pack
}

// forAgents judges an agent's own word for its confidence: by the stakes, and by its record.
func forAgents(pack buddhi.PolicyPack) buddhi.PolicyPack {
	standard := buddhi.StandardPack()
	pack.JudgmentThreshold, pack.JudgmentCap, pack.Autonomy = standard.JudgmentThreshold, standard.JudgmentCap, standard.Autonomy
	return pack
}

// route spends by how grave a finding is, which may be more than what a wrong verdict on it risks.
func route(ctx context.Context, item buddhi.Item) (buddhi.Route, error) {
	if grave, ok := item.Meta[severity].(review.Severity); ok {
		item.Stakes = max(item.Stakes, grave.Stakes())
	}
	return buddhi.ByStakes(ctx, item)
}
