package plan

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	// flakySigns are failures of the machinery, not of the code.
	flakySigns = text.Pattern(`(?i)connection (reset|refused|timed out)|E(CONNRESET|(SOCKET)?TIMEDOUT|AI_AGAIN)|i/o timeout|TLS handshake timeout` +
		`|could not resolve host|temporary failure in name resolution|50[234]:? \(?(bad gateway|service unavailable|gateway time)` +
		`|too ?many ?requests|no space left on device|runner has received a shutdown|lost communication with the server|not acquired by runner` +
		`|(failed|unable) to download|download\b.*\b(timed out|timeout)|client\.timeout|(read|connect|operation) timed out|network timeout` +
		`|socket hang up|curl: \((6|7|18|28|35|52|56)\)|operation was canceled|exceeded the maximum execution time|address already in use|\bflak(y|e)\b`)
	// A warning tells of trouble that the job got over.
	warningLine = text.Pattern(`(?m)^##\[warning\].*$`)
	// unpaidSigns are how a CI service says that it would not start a job.
	unpaidSigns = text.Pattern(`(?i)job was not started|spending limit needs|locked due to a billing|(no|out of|insufficient) (build )?(credits|minutes)`)
	// A job that runs out of time is cancelled, and the code may be what hangs.
	overtimeSigns = text.Pattern(`exceeded the maximum execution time`)
)

func (p *planner) checks(result review.CheckResult) []review.Check {
	return slices.DeleteFunc(slices.Clone(p.Observation.CI), func(c review.Check) bool { return c.Result != result })
}

func checkNames(checks []review.Check) string {
	names := make([]string, len(checks))
	for i, check := range checks {
		names[i] = text.Line(check.Name, titleLimit)
	}
	return list(names)
}

func ciFinding(check review.Check) review.FindingID { return review.FindingID("ci:" + check.ID) }

// readCI turns a red check into a finding, after one more run if it looks flaky.
func (p *planner) readCI() *step {
	var unread, flaky []review.Check
	var findings []review.Finding
	for _, check := range p.checks(review.CheckFailed) {
		log := p.st.Logs[check.ID]
		switch {
		case p.st.Findings.ByID[ciFinding(check)] != nil:
		case log == nil && !p.Snapshot.Forge.GivesLogs:
			said := text.Cut(text.Clean(paragraphs(check.Title, check.Summary, check.Text)), detailLimit)
			return record(review.LogRead{Check: check.ID, Name: check.Name, Head: p.st.Branch.Head, Log: said})
		case log == nil:
			unread = append(unread, check)
		case p.Now.Before(log.ReranAt.Add(forgeLag)):
		case p.deservesRerun(check, log):
			flaky = append(flaky, check)
		case p.noVerdict(check) != "":
		default:
			findings = append(findings, review.Finding{
				ID: ciFinding(check), Author: check.Name, Origin: review.FromCI, URL: check.URL, Severity: review.High,
				Commit: p.st.Branch.Head, At: check.At, Text: "The check " + text.Line(check.Name, titleLimit) + " failed.\n\n" + log.Log,
			})
		}
	}
	if len(unread) > 0 {
		return p.act(ReadLogs{unread}, "read the log of "+checkNames(unread), "CI is red")
	}
	for _, check := range flaky {
		// The forge starts a run again only as a whole, and only once it is over.
		otherRun := func(c review.Check) bool { return c.RunID != check.RunID }
		if len(slices.DeleteFunc(p.checks(review.CheckPending), otherRun)) == 0 {
			run := slices.DeleteFunc(p.checks(review.CheckFailed), otherRun)
			return p.act(Rerun{run}, "run "+checkNames(run)+" once more", "the failure looks flaky")
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return record(review.Seen{Findings: findings})
}

func (p *planner) deservesRerun(check review.Check, log *review.CheckLog) bool {
	for id, other := range p.st.Logs {
		if id != check.ID && other.Name == check.Name && other.Head == p.st.Branch.Head {
			return false
		}
	}
	return p.Snapshot.Forge.RerunsChecks && check.RunID != 0 && log.ReranAt.IsZero() &&
		(check.Cancelled || flakySigns().MatchString(warningLine().ReplaceAllString(log.Log, "")))
}

// noVerdict says why a red check is no judgement of the code, once it has been read and will not be run again. No model can mend that.
func (p *planner) noVerdict(check review.Check) string {
	log := p.st.Logs[check.ID]
	switch {
	case log == nil, p.Now.Before(log.ReranAt.Add(forgeLag)), p.deservesRerun(check, log):
		return ""
	case check.Cancelled && !overtimeSigns().MatchString(log.Log):
		return "was cancelled"
	// In a log of any length, such words are the tests' own.
	case check.Jobless, log.NeverRan, len(log.Log) < detailLimit && !strings.Contains(log.Log, "exit code") && unpaidSigns().MatchString(log.Log):
		return "never started"
	}
	return ""
}
