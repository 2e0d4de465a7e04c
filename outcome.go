package buddhi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Disposition is how an evaluation ended. The zero value means that it did not.
type Disposition uint8

// The dispositions. The reference has the first seven.
const (
	// Discarded is not worth acting on.
	Discarded Disposition = iota + 1
	// Converged has stopped changing in substance.
	Converged
	// ModelHandled is left to the model. For a stream, its children are evaluated.
	ModelHandled
	// InvalidAsk needs a person, but its question cannot be answered as it stands.
	InvalidAsk
	// ResolvedOOB was settled out of band.
	ResolvedOOB
	// Escalated is charged to the budget and handed to the transport.
	Escalated
	// Denied needs a person, but may not interrupt one now. It can be offered again.
	Denied
	// Stopped would be left to the model, but the work has reached a limit. A person may renew that.
	Stopped
	// Postponed would be left to the model, but the day's model spend is kept for higher stakes, or gone. Evaluate it again tomorrow.
	Postponed
)

var dispositionNames = [...]string{
	Discarded: "DISCARDED", Converged: "CONVERGED", ModelHandled: "MODEL_HANDLED", InvalidAsk: "INVALID_ASK",
	ResolvedOOB: "RESOLVED_OOB", Escalated: "ESCALATED", Denied: "DENIED", Stopped: "STOPPED", Postponed: "POSTPONED",
}

// String gives a name such as MODEL_HANDLED, or nothing for the zero value.
func (d Disposition) String() string {
	if int(d) >= len(dispositionNames) {
		return fmt.Sprintf("Disposition(%d)", uint8(d))
	}
	return dispositionNames[d]
}

// MarshalText gives the disposition's name.
func (d Disposition) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a disposition's name.
func (d *Disposition) UnmarshalText(text []byte) error {
	i := slices.Index(dispositionNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("unknown disposition %q", text)
	}
	*d = Disposition(i)
	return nil
}

// Outcome is what the kernel decided about one item.
type Outcome struct {
	ID          string
	Disposition Disposition
	// Undelivered says that the ask was escalated, but the transport returned an error for it.
	Undelivered bool
	// Dismissed says that the item was Discarded on the model's own word, and not by a predicate.
	Dismissed bool `json:",omitzero"`
	// Check is Escalated or Denied for an item that the model decided, and whose Ask is a [CheckAfter].
	Check Disposition `json:",omitzero"`
	// Stop is set for Stopped.
	Stop   StopCause `json:",omitzero"`
	Reason Reason
	// Model, Effort and Routing are set unless a predicate discarded the item.
	Model   string
	Effort  Effort
	Routing Routing
	// Bar is what the ask's confidence had to reach, before its own charge.
	// It is 0 unless the item was escalated or denied, and for an excluded source.
	Bar float64
	// Ask is set for ResolvedOOB, Escalated and Denied, and with Check.
	Ask *Ask
	// Policy is the NAME@VERSION of the pack that decided.
	Policy string
	// Children has one outcome for each child of a ModelHandled stream, in the children's order.
	Children []Outcome
}

// alone gives the disposition of an item that the model decides.
func (o *Outcome) alone() Disposition {
	if o.Dismissed {
		return Discarded
	}
	return ModelHandled
}

type rule uint8

const (
	ruleDiscarded rule = iota + 1
	ruleConverged
	ruleConfident
	ruleInvalid
	ruleBadOptions
	ruleResolved
	ruleExcluded
	ruleRepeat
	ruleCapped
	ruleBypass
	ruleAboveBar
	ruleBelowBar
	ruleOverdue
	// ruleDecoded is a reason that has only its words.
	ruleDecoded
)

// Reason says why an item got its disposition. It is put into words only when asked.
type Reason struct {
	rule         rule
	index        int32
	value, limit float64
	// note is the excluded source, decoded words, or what set the bar when the plain ramp did not.
	note string
}

func because(format string, args ...any) Reason {
	return Reason{rule: ruleDecoded, note: fmt.Sprintf(format, args...)}
}

// String gives words for a person to read. They are not meant to be parsed.
func (r Reason) String() string {
	var words string
	switch r.rule {
	case ruleDecoded:
		return r.note
	case ruleDiscarded:
		return fmt.Sprintf("discarded by predicate[%d]", r.index)
	case ruleConverged:
		return "only cosmetic change remains"
	case ruleConfident:
		return fmt.Sprintf("confidence %.2f >= %.2f", r.value, r.limit)
	case ruleInvalid:
		return fmt.Sprintf("failed validity rule[%d]", r.index)
	case ruleBadOptions:
		return "an ask needs two to four options, none blank, one of them starred"
	case ruleResolved:
		return "resolved out of band"
	case ruleExcluded:
		return "source '" + r.note + "' excluded"
	case ruleRepeat:
		return "already admitted, not charged again"
	case ruleCapped:
		words = "hard cap"
	case ruleBypass:
		words = "high-stakes bypass"
	case ruleOverdue:
		return "it has waited for days, and the budget is idle"
	case ruleAboveBar:
		words = fmt.Sprintf("confidence %.2f >= bar %.2f", r.value, r.limit)
	case ruleBelowBar:
		digits := digitsToTellApart(r.value, r.limit)
		words = fmt.Sprintf("confidence %.*f < bar %.*f", digits, r.value, digits, r.limit)
	}
	if r.note != "" {
		words += " (" + r.note + ")"
	}
	return words
}

// digitsToTellApart keeps a near miss from reading as 0.80 < 0.80.
func digitsToTellApart(a, b float64) int {
	const most = 17
	digits := 2
	for digits < most && strconv.FormatFloat(a, 'f', digits, 64) == strconv.FormatFloat(b, 'f', digits, 64) {
		digits++
	}
	return digits
}

// MarshalText gives the reason in words.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText keeps the words, so that a saved [Outcome] can be read back.
func (r *Reason) UnmarshalText(text []byte) error {
	*r = Reason{rule: ruleDecoded, note: string(text)}
	return nil
}

// Routing says how the router's advice became the effort. It is put into words only when asked.
type Routing struct {
	advised, ceiling Effort
	rationale        string
	lastRound        bool
	bounded          bool
	thrifty          bool
}

// Thrifty reports whether the effort was lowered because the day's model spend runs low.
func (r Routing) Thrifty() bool { return r.thrifty }

// String gives words for a person to read, or nothing for a discarded item.
func (r Routing) String() string {
	if r.ceiling == "" {
		return r.rationale
	}
	parts := []string{"router=" + string(r.advised), "ceiling=" + string(r.ceiling)}
	if r.lastRound {
		parts = append(parts, "downgraded: last round")
	}
	if r.bounded {
		parts = append(parts, "bounded by the grant")
	}
	if r.thrifty {
		parts = append(parts, "downgraded: model spend runs low")
	}
	if r.rationale != "" {
		parts = append(parts, r.rationale)
	}
	return strings.Join(parts, "; ")
}

// MarshalText gives the routing in words.
func (r Routing) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText keeps the words, so that a saved [Outcome] can be read back.
func (r *Routing) UnmarshalText(text []byte) error {
	*r = Routing{rationale: string(text)}
	return nil
}
