package main

import "testing"

func TestAdaptivePacingBeatsTheRamp(t *testing.T) {
	for _, p := range patterns {
		var scores [2]float64
		for i, r := range []rule{linear, adaptive} {
			played, err := play(p, r, 5, 0)
			if err != nil {
				t.Fatal(err)
			}
			scores[i] = score(played, 5)
		}
		if scores[1] <= scores[0] {
			t.Errorf("%s: linear and adaptive scored %.3f", p.name, scores)
		}
	}
}
