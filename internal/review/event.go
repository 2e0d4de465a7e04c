package review

import (
	"encoding/json"
	"time"
)

// Record is one journal entry as the store keeps it.
type Record struct {
	Seq     int64 // from 1, without gaps
	At      time.Time
	Kind    string
	Version int
	Body    json.RawMessage
}
