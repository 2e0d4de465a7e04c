package fix

import (
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

func message(tasks []review.Task) string {
	var b strings.Builder
	if title := inert(tasks[0].Title, 56); len(tasks) == 1 && title != "" {
		fmt.Fprintf(&b, "Address review: %s\n\n", title)
	} else {
		b.WriteString("Address review findings\n\n")
	}
	for _, task := range tasks {
		b.WriteString("- ")
		if task.Path != "" {
			b.WriteString(inert(task.Path, 200) + ": ")
		}
		b.WriteString(inert(task.Title, 200) + "\n")
	}
	return b.String()
}

func mergeMessage(pr review.PullRequest) string {
	return fmt.Sprintf("Merge %s into %s\n", inert(pr.BaseBranch, 100), inert(pr.HeadBranch, 100))
}

var (
	link      = text.Pattern(`(?i)\b(https?://|www\.)\S+`)
	reference = text.Pattern(`(?i)(#|\bGH-)(\d)`)
)

// inert keeps other people's words in a commit message from mentioning anyone, closing an issue or skipping CI.
func inert(s string, limit int) string {
	s = link().ReplaceAllString(tripwire.Mask(text.Line(s, 4*limit)), "(link)")
	s = reference().ReplaceAllString(s, "no. $2")
	return text.Cut(strings.NewReplacer("@", "(at)", "[", "(", "]", ")", "***", "").Replace(s), limit)
}
