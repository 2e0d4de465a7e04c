// Package triage joins Buddhi to the kernel. It fills the five seams and the adapter,
// turns cases into items, and turns dispositions into what the loop does.
package triage

import (
	"context"
	"strings"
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
	pack := buddhi.PolicyPack{
		Name: "buddhi-review", Version: "1",
		Discard:           []func(buddhi.Item) bool{func(item buddhi.Item) bool { return item.Meta[outOfScope] == true }},
		Levels:            s.Levels,
		EffortCeiling:     buddhi.High,
		CosmeticChanges:   []buddhi.Change{buddhi.Cosmetic},
		JudgmentThreshold: judgmentThreshold,
		Validity:          []func(buddhi.Ask) bool{func(ask buddhi.Ask) bool { return strings.TrimSpace(ask.Payload) != "" }},
		Options:           []string{"Go ahead", "Leave it"},
		Budget:            s.Budget, BarBase: 0.5, BarCap: 0.95, HighStakes: review.Critical.Stakes(),
		Partition: true, Pacing: s.Pacing, HardCap: s.HardCap, Zone: s.Zone,
	}
	if s.ShareOut {
		pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {Reserve: s.Budget / 3}}
	}
	return pack
}

// route spends by the stakes.
func route(_ context.Context, item buddhi.Item) (buddhi.Route, error) {
	effort := buddhi.Low
	switch {
	case item.Stakes >= review.High.Stakes():
		effort = buddhi.High
	case item.Stakes >= review.Medium.Stakes():
		effort = buddhi.Medium
	}
	return buddhi.Route{Effort: effort, Rationale: "by severity"}, nil
}
