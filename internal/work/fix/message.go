package fix

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

func (runner Runner) message(tasks []review.Task) string {
	var title string
	if len(tasks) == 1 {
		title = inert(tasks[0].Title, 200)
	}
	items := make([]string, len(tasks))
	for i, task := range tasks {
		if items[i] = inert(task.Title, 200); task.Path != "" {
			items[i] = inert(task.Path, 200) + ": " + items[i]
		}
	}
	return runner.Style.Fix(title, items)
}

var (
	link      = text.Pattern(`(?i)\b(https?://|www\.)\S+`)
	reference = text.Pattern(`(?i)(#|\bGH-)(\d)`)
	breaking  = text.Pattern(`(?i)breaking[ -]change`)
)

// inert keeps other people's words in a commit message from mentioning anyone, closing an issue, skipping CI or calling for a major release.
func inert(s string, limit int) string {
	s = link().ReplaceAllString(text.Redact(text.Line(s, 4*limit)), "(link)")
	s = breaking().ReplaceAllString(s, "incompatible change")
	s = reference().ReplaceAllString(s, "no. $2")
	return text.Cut(strings.NewReplacer("@", "(at)", "[", "(", "]", ")", "***", "").Replace(s), limit)
}
