package review

import "time"

// Reconsidered is a person's word on a verdict that went ahead unasked: an overruling, or the answer to a spot check.
type Reconsidered struct {
	Question Question `json:"question"`
	Answer   Answer   `json:"answer"`
}

func (Reconsidered) kind() string { return "reconsidered" }
func (e Reconsidered) apply(st *State, _ time.Time) {
	point := st.Findings.points[e.Question.Point]
	st.Questions.ByID[e.Question.ID] = &AskedQuestion{Question: e.Question, Seq: st.Seq, Answer: &e.Answer, Unasked: true}
	if point == nil || e.Question.Agrees(e.Answer) {
		return
	}
	if point.Asked != nil && point.Asked.Open() {
		point.Asked.Withdrawn = true
	}
	chosen, made := e.Question.Chosen(e.Answer), point.Commit
	if point.Stage != StageFixed && point.Stage != StageUnpushed {
		made = ""
	}
	point.Commit, point.Outcome, point.moot = "", "", false
	point.obey(chosen, answeredBy(e.Answer))
	if point.ruledIn = e.Question.ID; made == "" {
		return
	}
	point.Rethink = append(point.Rethink, made)
	if chosen.Effect == EffectSkip {
		point.Stage, point.Outcome = StageToFix, ""
		point.Guidance = "The user has overruled this finding. Undo what commit " + string(made) + " changed for it, and change nothing else."
	}
}
