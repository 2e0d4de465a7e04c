// Package naive is the reference fill for each of the kernel's seams: a policy pack, a router,
// and a store and a transport that live in memory.
package naive

import (
	"context"
	"reflect"
	"strings"
	"unicode"

	"github.com/buddhi/buddhi"
)

// OutOfScope is the key in an item's Meta that makes the pack discard it. Any value does,
// but nil, false, zero and what is empty.
const OutOfScope = "out_of_scope"

// Pack gives a new copy of the reference policy.
func Pack() buddhi.PolicyPack {
	return buddhi.PolicyPack{
		Name:    "naive",
		Version: "1",
		Discard: []func(buddhi.Item) bool{func(item buddhi.Item) bool { return truthy(item.Meta[OutOfScope]) }},
		Levels: []buddhi.Level{
			{Effort: buddhi.Low, Model: "naive-small"},
			{Effort: buddhi.Medium, Model: "naive-mid"},
			{Effort: buddhi.High, Model: "naive-large"},
		},
		EffortCeiling:     buddhi.High,
		CosmeticChanges:   []buddhi.Change{buddhi.Cosmetic, "polish"},
		TransientChanges:  []buddhi.Change{buddhi.TransientFailure},
		JudgmentThreshold: 0.6,
		Validity:          []func(buddhi.Ask) bool{func(ask buddhi.Ask) bool { return strings.ContainsFunc(ask.Payload, visible) }},
		Options:           []string{"Proceed as proposed", "Hold and revert", "Defer — need more context"},
		Budget:            3,
		BarBase:           0.5,
		BarCap:            0.95,
		HighStakes:        0.9,
	}
}

func truthy(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return false
	case reflect.Slice, reflect.Map:
		return v.Len() > 0
	default:
		return !v.IsZero()
	}
}

// visible counts the four ASCII separators as space, as the reference does.
func visible(r rune) bool { return !unicode.IsSpace(r) && (r < 0x1c || r > 0x1f) }

// router advises by stakes alone.
type router struct{}

func (*router) Recommend(_ context.Context, item buddhi.Item) (buddhi.Route, error) {
	route := buddhi.Route{Effort: buddhi.Low, Model: "naive-low", Rationale: "stakes-based"}
	switch {
	case item.Stakes >= 0.7:
		route.Effort, route.Model = buddhi.High, "naive-high"
	case item.Stakes >= 0.4:
		route.Effort, route.Model = buddhi.Medium, "naive-medium"
	}
	return route, nil
}

// Config gives the reference pack and router over a new, empty store. The router advises
// high effort from stakes of 0.7, medium from 0.4, and low below that.
func Config() buddhi.Config {
	return buddhi.Config{Pack: Pack(), Router: new(router), Store: new(Store)}
}
