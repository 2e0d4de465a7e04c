// Package triage joins Buddhi to the kernel. It fills the five seams and the adapter,
// turns cases into items, and turns dispositions into what the loop does.
package triage

import (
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
	// Levels names the model for each effort, lowest first.
	Levels []buddhi.Level
	// ShareOut keeps part of the day for repositories that have asked little, so that a noisy one cannot take it all.
	ShareOut bool
}

const (
	judgmentThreshold = review.SureFrom
	outOfScope        = "out_of_scope"
)

// Pack gives the loop's policy.
func Pack(s Settings) buddhi.PolicyPack {
	pack := buddhi.StandardPack()
	pack.Name, pack.Levels = "buddhi-review", s.Levels
	pack.Discard = []func(buddhi.Item) bool{func(item buddhi.Item) bool { return item.Meta[outOfScope] == true }}
	pack.Budget, pack.Pacing, pack.HardCap, pack.Zone = s.Budget, s.Pacing, s.HardCap, s.Zone
	// A finding's confidence is set from its label, so a fixed threshold judges it. Launches are not charged.
	pack.JudgmentThreshold, pack.JudgmentCap, pack.Autonomy, pack.DailyCost = judgmentThreshold, 0, buddhi.Autonomy{}, buddhi.Cost{}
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
