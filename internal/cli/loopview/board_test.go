package loopview_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
)

func TestFiftyPullRequestsFitTheScreenWithTheUsersFirst(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	statuses := map[string]review.Status{"acme/shop#50": {Phase: review.PhaseWaiting, Why: "a question"}, "acme/shop#49": {Phase: review.PhaseMerged}}
	for i := range 48 {
		statuses[fmt.Sprint("acme/shop#", i+1)] = review.Status{Phase: review.PhaseReviewing, Why: strings.Repeat("waiting\nfor a reviewer ", 9), Since: now}
	}
	for _, size := range [][2]int{{80, 12}, {40, 3}, {200, 60}} {
		lines := strings.Split(strings.TrimSuffix(loopview.Overview(ui.Screen{Width: size[0]}, "*", statuses, size[1], now), "\n"), "\n")
		if len(lines) != min(size[1], 50) || !strings.Contains(lines[0], "1 waiting · 48 reviewing") || !strings.Contains(lines[1], "waiting") {
			t.Errorf("at %v:\n%s", size, strings.Join(lines, "\n"))
		}
		if more := fmt.Sprintf("and %d more", 49-(size[1]-2)); size[1] < 50 && !strings.Contains(lines[len(lines)-1], more) {
			t.Errorf("at %v it ends with %q", size, lines[len(lines)-1])
		}
		for _, line := range lines {
			if ui.Width(line) > size[0] {
				t.Errorf("too wide for %d: %q", size[0], line)
			}
		}
	}
}
