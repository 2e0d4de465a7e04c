package forgetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

func issues(s *Scene) {
	ctx, began, body := s.Context(), s.Snapshot().PR.CreatedAt.Add(-time.Minute), review.Marked("It rounds down.", "key")
	s.OpenIssue(Stranger, "Somebody else's")
	made, err := s.Client.CreateIssue(ctx, s.Repo(), "Totals are wrong", body)
	s.Equal("the new one", made.Number, made.Title, made.Body, err)(s.Ref.Number+2, "Totals are wrong", body, nil)
	s.Equal("its page", strings.HasSuffix(made.URL, fmt.Sprintf("/%s/issues/%d", s.Repo(), made.Number)))(true)

	own := func(since time.Time) []forge.Issue {
		listed, err := s.Client.OwnIssues(ctx, s.Repo(), since)
		s.OK(err)
		return listed
	}
	s.Equal("the viewer's, with no pull request", own(began))([]forge.Issue{made})
	s.Equal("later ones", own(began.Add(time.Hour)))([]forge.Issue{})
	s.CloseIssue(made.Number)
	s.Equal("a closed one", own(began))([]forge.Issue{made})

	s.TurnIssuesOff()
	s.Equal("with issues off", own(began))([]forge.Issue{})
	_, err = s.Client.CreateIssue(ctx, s.Repo(), "Another", "")
	s.Refused(err, "issues turned off")
}
