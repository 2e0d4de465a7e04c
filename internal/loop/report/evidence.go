package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Evidence is what was said about a finding, and what was changed for it.
type Evidence struct {
	Comments []Comment `json:"comments"`
	// Diff is the change of the fix's commit. The first release saved none.
	Diff      string `json:"diff,omitempty"`
	CommitURL string `json:"commit_url,omitempty"`
}

// Comment is what one author wrote.
type Comment struct {
	Author string `json:"author"`
	URL    string `json:"url,omitempty"`
	Text   string `json:"text"`
}

// AddEvidence fills in each finding's Evidence, from the state that the report was made of.
func (r Report) AddEvidence(st *review.State) {
	var sources [][]review.FindingID
	for _, point := range st.Findings.Points {
		sources = append(sources, point.Findings)
	}
	for _, comment := range pointless(st) {
		sources = append(sources, []review.FindingID{comment.ID})
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		fix := cmp.Or(f.Commit, f.RevertedFix)
		f.Evidence = Evidence{Diff: st.Branch.Diffs[fix], CommitURL: r.CommitURL(fix)}
		for _, id := range sources[i] {
			if said := st.Findings.ByID[id]; said != nil {
				f.Evidence.Comments = append(f.Evidence.Comments, Comment{said.Author, said.URL, said.Text})
			}
		}
	}
}

var pullPath = text.Pattern(`/pulls?/\d+/?$`)

// CommitURL gives a commit's page on the forge, or nothing.
func (r Report) CommitURL(commit review.SHA) string {
	at := pullPath().FindStringIndex(r.URL)
	if at == nil || commit == "" {
		return ""
	}
	return r.URL[:at[0]] + "/commit/" + string(commit)
}

// LabelWords gives a label as it is spoken.
func LabelWords(label review.Label) string {
	switch label {
	case review.BusinessQuestion:
		return "a matter for a person"
	case review.PRDescription:
		return "about the description"
	case review.ClassificationFailed:
		return "not understood"
	default:
		return strings.ToLower(string(label))
	}
}

const discarded = "DISCARDED"

var dispositionWords = map[string]string{
	discarded:      "skip it: there is nothing to fix, or it was declined before",
	"CONVERGED":    "leave it: it is cosmetic, and not worth another review",
	"ESCALATED":    "ask: it needs a person, and is worth a ping",
	"DENIED":       "list it with no ping: it needs a person, but the day's budget had no room for it",
	"RESOLVED_OOB": "close it: someone has settled it elsewhere",
	"INVALID_ASK":  "list it with no ping: it gives too little to decide on",
}

// Words gives the decision with none of the kernel's terms, which are for JSON.
func (d Decision) Words() string {
	if d.OutOfScope {
		return "leave it: it is real, but out of this change's scope"
	}
	if d.Disposition == "MODEL_HANDLED" {
		return fmt.Sprintf("fix it unasked, on %s at %s effort", cmp.Or(d.Model, "the agent's own model"), d.Effort)
	}
	return cmp.Or(dispositionWords[d.Disposition], strings.ToLower(strings.ReplaceAll(d.Disposition, "_", " ")))
}
