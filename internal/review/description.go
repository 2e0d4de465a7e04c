package review

import "github.com/buddhi/buddhi/internal/base/text"

// Prerequisite is an issue or a pull request that another depends on. Its State is empty if it was not read.
type Prerequisite struct {
	Ref   Ref
	State PRState
}

// notProse lets a block that is never closed run to the end, as Markdown does. To search on for its end would cost quadratic time.
var notProse = text.Pattern("(?s)<!--.*?(-->|$)|```.*?(```|$)|<details.*?(</details>|$)|`[^`\\n]*`|~~[^\\n]*?~~")

// Prose gives the description without its hidden, folded or struck text and its code.
func (pr PullRequest) Prose() string { return notProse().ReplaceAllString(pr.Body, "…") }
