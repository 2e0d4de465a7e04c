package evaluate

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

const line = `{"id":"a/b","payload":"p","stakes":0.5,"at":"2027-03-01T09:00:00Z"}` + "\n"

func filterText(t *testing.T, in string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), &cmdutil.Streams{Out: &out, Err: io.Discard}, options{}, strings.NewReader(in))
	return out.String(), err
}

func TestUntidyFilesGiveTheSameDecisions(t *testing.T) {
	want, _ := filterText(t, line+line)
	got, err := filterText(t, "\ufeff"+strings.NewReplacer("\n", " \r\n\r\n", "stakes", "Stakes").Replace(line+line))
	if err != nil || got != want || !strings.HasPrefix(got, `{"path":"a%2Fb","disposition":"ESCALATED","effort":"medium","bar":0.5,`) {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestATimeIsReadAsProgramsPrintIt(t *testing.T) {
	want := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for _, typed := range []string{"2027-03-01 09:00:00.000Z", "2027-03-01T10:30:00+0130", "2027-03-01 04:00:00-05"} {
		if _, at, err := parseLine([]byte(`{"id":"a","payload":"p","at":"` + typed + `"}`)); err != nil || !at.Equal(want) {
			t.Errorf("%s: got %v, %v", typed, at, err)
		}
	}
}

func TestBadInputNamesItsLineAndField(t *testing.T) {
	for bad, want := range map[string]string{
		`{"stakes":NaN}`:                         "line 3: stakes: want a number",
		`{"children":[{"model_confidence":2}]}`:  "line 3: children[0].model_confidence: want a number",
		`{"at":"2027-03-01 09:00:00"}`:           "with its zone",
		`{"stake":1}`:                            `did you mean "stakes"`,
		`{"id":"a","id":"b"}`:                    "id: given twice",
		`{"id":"a"}`:                             "payload: missing",
		`{"id":"a","payload":"p"} {}`:            "more after the item",
		strings.Repeat(`{"children":[`, 200):     "nested more than 100 deep",
		strings.Replace(line, "2027", "2026", 1): "sort the items by time",
		strings.Repeat("x", maxLineBytes+1):      "line 3: longer than 8 MiB",
	} {
		out, err := filterText(t, line+"\n"+bad)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Count(out, "\n") != 1 {
			t.Errorf("%.40s: got %q, %v; want one decision and %q", bad, out, err, want)
		}
	}
}

func TestEachLineIsAnsweredBeforeTheNextIsRead(t *testing.T) {
	in, send := io.Pipe()
	receive, out := io.Pipe()
	go func() { out.CloseWithError(run(t.Context(), &cmdutil.Streams{Out: out}, options{}, in)) }()
	defer send.Close()
	if _, err := io.WriteString(send, line); err != nil {
		t.Fatal(err)
	}
	if answer, err := bufio.NewReader(receive).ReadString('\n'); err != nil || !strings.Contains(answer, "ESCALATED") {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestPolicy(t *testing.T) {
	for _, good := range []string{"budget:\u00a07\r\nPacing: Adaptive\r\ntimezone: Asia/Tokyo", `{"budget":7,"pacing":"adaptive","timezone":"Asia\/Tokyo"}`} {
		if p, err := parsePolicy([]byte(good)); err != nil || p.pack.Budget != 7 || p.pack.Pacing != buddhi.Adaptive || p.pack.Zone.String() != "Asia/Tokyo" {
			t.Errorf("%s: got %+v, %v", good, p, err)
		}
	}
	for bad, want := range map[string]string{
		"budget: 2.5": "budget: want a whole", "bar_cap: .nan": "bar_cap: want a number", "hardcap: true": `did you mean "hard_cap"`,
		"scope_allocations: {a: {weight: 0}}": `scope_allocations["a"].weight`, "timezone: Nowhere": "timezone: want a zone",
		"```yaml\nbudget: 2\n```": "remove the Markdown fence on line 1", "scope_allocations:\n\ta: {}": "line 2 is indented with a tab",
	} {
		if _, err := parsePolicy([]byte(bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", bad, err, want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	f.Add(line)
	f.Add(`{"id":"s","model_confidence":1,"children":[{"id":"c","payload":"p","options":["a","b"],"meta":{"out_of_scope":[]}}]}`)
	f.Fuzz(func(t *testing.T, in string) {
		if _, err := filterText(t, in); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("the error names no line: %v", err)
		}
	})
}
