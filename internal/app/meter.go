package app

import (
	"context"

	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// metered holds every launch of a program to the day's model budget, and charges it there.
type metered struct {
	agent.Program
	decider triage.Decider
}

func (m metered) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	// To refuse a fix its verification would throw away what has been paid for.
	if call.Role != agent.RoleVerify {
		if err := m.decider.MayLaunch(ctx); err != nil {
			return agent.Reply{}, err
		}
	}
	reply, err := m.Program.Run(ctx, call)
	if failure := m.decider.Charge(ctx, reply.Usage); err == nil {
		err = failure
	}
	return reply, err
}
