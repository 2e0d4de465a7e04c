package demokernel

import "testing"

func TestAllSixDemonstrationsHold(t *testing.T) {
	if sections, err := demonstrate(t.Context()); err != nil || len(sections) != 6 {
		t.Fatalf("got %d demonstrations, %v", len(sections), err)
	}
}
