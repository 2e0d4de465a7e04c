package main

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestThePictureHoldsWhatStaysOnTheScreen(t *testing.T) {
	svg := draw(screen("one <1>\n\nlive\nview\x1b[2A\r\r\x1b[J\x1b[32m✓\x1b[m two\n"))
	var parsed struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || !slices.Equal(parsed.Text, []string{"one <1>", "✓", " two"}) {
		t.Errorf("%q, %v", parsed.Text, err)
	}
}
