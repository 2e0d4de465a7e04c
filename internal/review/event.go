package review

import (
	"encoding/json"
	"fmt"
	"time"
)

// Event is one fact in a pull request's journal. The set is closed: see eventKinds.
type Event interface {
	// kind is the event's name in the store, and never changes.
	kind() string
	apply(st *State, at time.Time)
}

// Entry is an event with its time.
type Entry struct {
	At    time.Time
	Event Event
}

// Record is one journal entry as the store keeps it.
type Record struct {
	Seq     int64 // from 1, without gaps
	At      time.Time
	Kind    string
	Version int
	Body    json.RawMessage
}

const eventVersion = 1

var eventKinds = []eventKind{
	kindOf[Resumed](), kindOf[Began](), kindOf[Ended](), kindOf[Failed](), kindOf[Spent](), kindOf[Noted](),
	kindOf[HeadSeen](), kindOf[Concluded](), kindOf[Called](), kindOf[Summoned](), kindOf[Awaited](),
	kindOf[Heard](), kindOf[GaveUp](), kindOf[Seen](), kindOf[Dismissed](), kindOf[Classified](),
	kindOf[Decided](), kindOf[Answered](), kindOf[Undone](), kindOf[Withdrawn](), kindOf[Fixed](), kindOf[Updated](),
	kindOf[Pushed](), kindOf[Audited](), kindOf[ConsentNeeded](), kindOf[Described](), kindOf[Replied](),
	kindOf[Summarized](), kindOf[Named](), kindOf[ChecksSeen](), kindOf[LogRead](), kindOf[Reran](), kindOf[Disarmed](), kindOf[MergeAsked](),
	kindOf[StateSeen](), kindOf[BranchSettled](), kindOf[Ignored](), kindOf[Unreadable](),
	kindOf[BaseSeen](), kindOf[Cleared](), kindOf[Reopened](), kindOf[DraftSeen](),
	kindOf[Placed](), kindOf[Looked](), kindOf[Reconsidered](), kindOf[RefusedAsBehind](),
	kindOf[Ordered](), kindOf[Reverted](), kindOf[StackSeen](), kindOf[Retargeted](), kindOf[Carried](),
	kindOf[MergeSent](), kindOf[MergeTraced](),
}

type eventKind struct {
	name   string
	decode func([]byte) (Event, error)
}

func kindOf[E Event]() eventKind {
	var zero E
	return eventKind{zero.kind(), func(body []byte) (Event, error) {
		var event E
		err := json.Unmarshal(body, &event)
		return event, err
	}}
}

// Encode turns events into the records that follow sequence number after.
func Encode(events []Event, after int64, at time.Time) ([]Record, error) {
	records := make([]Record, len(events))
	for i, event := range events {
		body, err := json.Marshal(event)
		if err != nil {
			return nil, fmt.Errorf("encode a %s event: %w", event.kind(), err)
		}
		records[i] = Record{Seq: after + int64(i) + 1, At: at, Kind: event.kind(), Version: eventVersion, Body: body}
	}
	return records, nil
}

// Decode reads records. It stops at one that a newer Buddhi wrote, since acting on half a history is unsafe.
func Decode(records []Record) ([]Entry, error) {
	entries := make([]Entry, len(records))
	for i, record := range records {
		event, err := decode(record)
		if err != nil {
			return nil, err
		}
		entries[i] = Entry{record.At, event}
	}
	return entries, nil
}

func decode(record Record) (Event, error) {
	for _, kind := range eventKinds {
		if kind.name == record.Kind && record.Version == eventVersion {
			event, err := kind.decode(record.Body)
			if err != nil {
				return nil, fmt.Errorf("journal entry %d: %w", record.Seq, err)
			}
			return event, nil
		}
	}
	return nil, &RefusedError{
		Problem: fmt.Sprintf("journal entry %d (%s, version %d) was written by a newer Buddhi", record.Seq, record.Kind, record.Version),
		Cure:    "upgrade this one",
	}
}
