package buddhi

import (
	"context"
	"strings"
)

// StandardPack gives a new copy of the policy to start from. Beyond the reference, which is naive.Pack, it weighs
// stakes, stops, budgets model spend, lets autonomy be earned and paces by recent days. Its [Store] must give a [RecordTx].
func StandardPack() PolicyPack {
	return PolicyPack{
		Name: "standard", Version: "1",
		Levels: []Level{{Effort: Low}, {Effort: Medium}, {Effort: High}}, EffortCeiling: High,
		CosmeticChanges: []Change{Cosmetic}, TransientChanges: []Change{TransientFailure},
		JudgmentThreshold: 0.45, JudgmentCap: 0.9,
		Autonomy: Autonomy{Mode: Bolder, Tolerance: 0.4},
		Limits:   Limits{FlatRounds: 3, SelfMadeRounds: 2}, DailyCost: Cost{USD: 50, Tokens: 25_000_000},
		Validity: []func(Ask) bool{func(ask Ask) bool {
			return strings.TrimSpace(ask.Payload) != "" || strings.TrimSpace(ask.Question) != ""
		}},
		Options: []string{"Go ahead", "Leave it"},
		Budget:  25, BarBase: 0.5, BarCap: 0.95, HighStakes: 0.9, Pacing: Adaptive, Patience: 2,
		Partition: true, OnePool: true, CountRounds: true, OpenStreams: true,
	}
}

// ByStakes is a router, for [RouterFunc], that advises high effort from stakes of 0.7, medium from 0.5, and low below that.
func ByStakes(_ context.Context, item Item) (Route, error) {
	route := Route{Effort: Low, Rationale: "by stakes"}
	switch {
	case item.Stakes >= 0.7:
		route.Effort = High
	case item.Stakes >= 0.5:
		route.Effort = Medium
	}
	return route, nil
}
