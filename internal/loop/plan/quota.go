package plan

import "time"

func quotaKey(reviewer string) string { return "quota/" + reviewer }

// shareQuota tells the user's other pull requests of a quota notice that names a time.
func (p *planner) shareQuota() *step {
	for _, seat := range p.seats {
		member := p.st.Panel.Members[seat.Name]
		if member == nil || member.Exclusion == nil || !member.Exclusion.Until.After(p.Now) {
			continue
		}
		// The store keeps milliseconds.
		key, until := quotaKey(seat.Name), member.Exclusion.Until.Truncate(time.Millisecond)
		if quota := p.Reservations[key]; quota.Owner == p.pr.Ref.Key() {
			return updateStore(Release{key})
		} else if quota.Until.Before(until) {
			return updateStore(Reserve{Key: key, Until: until, Everyone: true})
		}
	}
	return nil
}
