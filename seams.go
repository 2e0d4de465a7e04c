package buddhi

import "context"

// Route is a router's advice.
type Route struct {
	// Model is used only where the pack's level names none.
	Model string
	// Effort is lowered to the pack's ceiling. One that the pack does not know becomes the ceiling.
	Effort    Effort
	Rationale string
}

// Router advises how much to spend on an item.
type Router interface {
	Recommend(ctx context.Context, item Item) (Route, error)
}

// RouterFunc makes a function a [Router].
type RouterFunc func(ctx context.Context, item Item) (Route, error)

// Recommend calls f.
func (f RouterFunc) Recommend(ctx context.Context, item Item) (Route, error) { return f(ctx, item) }

// EscalationTransport carries admitted asks to a person. It does not wait for answers.
type EscalationTransport interface {
	// Deliver gets the asks of one admission together, best first, after the store has
	// saved it. A key comes again, marked Repeat, only if its item is evaluated again before a
	// delivery has been recorded: after a failure or a crash, or at the same moment by another controller.
	Deliver(ctx context.Context, asks []Ask) error
}

// TransportFunc makes a function an [EscalationTransport].
type TransportFunc func(ctx context.Context, asks []Ask) error

// Deliver calls f.
func (f TransportFunc) Deliver(ctx context.Context, asks []Ask) error { return f(ctx, asks) }

// OOBSource knows whether an item was settled out of band, so that nobody need be asked.
type OOBSource interface {
	Resolved(ctx context.Context, item Item) (bool, error)
}

// OOBFunc makes a function an [OOBSource].
type OOBFunc func(ctx context.Context, item Item) (bool, error)

// Resolved calls f.
func (f OOBFunc) Resolved(ctx context.Context, item Item) (bool, error) { return f(ctx, item) }

// Adapter is the four verbs that join a substrate, a place where work comes from, to the kernel.
type Adapter interface {
	// Ingest gives the substrate's items.
	Ingest(ctx context.Context) ([]Item, error)
	// RunEmbedded takes one item through Stage 0 and the seven decisions.
	RunEmbedded(ctx context.Context, item Item, grant Grant) (Outcome, error)
	// EscalateAsync hands an ask to the transport, with no admission and no charge.
	EscalateAsync(ctx context.Context, ask Ask) error
	// DetectResolved reports whether the item was settled out of band.
	DetectResolved(ctx context.Context, item Item) (bool, error)
}
