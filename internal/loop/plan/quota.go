package plan

import "time"

func quotaKey(reviewer string) string { return "quota/" + reviewer }

// shareQuota tells the user's other pull requests of a quota notice that names a time.
func (p *planner) shareQuota() *step {
	for _, seat := range p.seats {
		member := p.st.Members[seat.Name]
		if member == nil || member.Exclusion == nil || !member.Exclusion.Until.After(p.Now) {
			continue
		}
		// The store keeps milliseconds.
		key, until := quotaKey(seat.Name), member.Exclusion.Until.Truncate(time.Millisecond)
		if hold := p.Reservations[key]; hold.Owner == p.pr.Ref.Key() {
			return updateStore(Release{key})
		} else if hold.Until.Before(until) {
			return updateStore(Reserve{Key: key, Until: until, Everyone: true})
		}
	}
	return nil
}
