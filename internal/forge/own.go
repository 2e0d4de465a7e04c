package forge

import (
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// OwnPR is an open pull request of the viewer's.
type OwnPR struct {
	Ref   review.Ref
	Draft bool
	// Archived is true of one whose repository takes no more changes.
	Archived bool
	// UpdatedAt moves with a push, a comment, a review or an edit, but not with a check or a reaction.
	UpdatedAt time.Time
}
