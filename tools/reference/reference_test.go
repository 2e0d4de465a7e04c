package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGeneratedPagesMatchTheCode(t *testing.T) {
	for page := range pages {
		present, fresh, err := render(page)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(present, fresh); diff != "" {
			t.Errorf("%s is out of date. Run `go generate ./tools/reference`, and commit the result (-page +code):\n%s", page, diff)
		}
	}
}
