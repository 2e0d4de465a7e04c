package review

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// testdata/events-v1.jsonl holds each kind of event as users' databases do. Lines may be added to it, and never changed.
func TestStoredEventsStillOpenWhole(t *testing.T) {
	file, err := os.Open("testdata/events-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	pinned := map[string]bool{}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var stored Record
		if err := json.Unmarshal(lines.Bytes(), &stored); err != nil {
			t.Fatal(err)
		}
		pinned[stored.Kind] = true
		entries, err := Decode([]Record{stored})
		if err != nil {
			t.Fatal(err)
		}
		again, err := Encode([]Event{entries[0].Event}, 0, stored.At)
		if err != nil {
			t.Fatal(err)
		}
		var want, got any
		if err := errors.Join(json.Unmarshal(stored.Body, &want), json.Unmarshal(again[0].Body, &got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("a stored %s event reads differently now:\n%s", stored.Kind, diff)
		}
	}
	for _, kind := range eventKinds {
		if !pinned[kind.name] {
			t.Errorf("no %s event is pinned", kind.name)
		}
	}
}

func TestAnEventFromANewerVersionStopsTheReading(t *testing.T) {
	for _, record := range []Record{{Kind: "noted", Version: eventVersion + 1}, {Kind: "teleported", Version: eventVersion}} {
		record.Body = []byte("{}")
		if _, err := Decode([]Record{record}); !errors.As(err, new(*RefusedError)) || !strings.Contains(err.Error(), "upgrade") {
			t.Errorf("%s, version %d: %v", record.Kind, record.Version, err)
		}
	}
}
