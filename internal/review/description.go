package review

import "github.com/buddhi/buddhi/internal/base/text"

// Prerequisite is an issue or a pull request that another depends on. Its State is empty if it was not read.
type Prerequisite struct {
	Ref   Ref
	State PRState
}

var notProse = text.Pattern("(?s)<!--.*?-->|```.*?```|`[^`\\n]*`|~~[^\\n]*?~~|<details.*?</details>")

// Prose gives the description without its hidden, folded or struck text and its code.
func (pr PullRequest) Prose() string { return notProse().ReplaceAllString(pr.Body, "…") }
