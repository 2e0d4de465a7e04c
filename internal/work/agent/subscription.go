package agent

import (
	"context"
	"encoding/json"
	"strings"
)

// Subscription gives the plan that a program's login says it is on, such as "pro" or "max", or "api" for a key.
// It is empty where the program does not tell. It calls no model.
func Subscription(ctx context.Context, program Program) string {
	c, ok := program.(claude)
	if !ok {
		return ""
	}
	result, err := c.authStatus(ctx)
	var status struct{ AuthMethod, SubscriptionType string }
	if err != nil || result.Code != 0 || json.Unmarshal([]byte(result.Stdout), &status) != nil {
		return ""
	}
	if status.AuthMethod == "api_key" {
		return "api"
	}
	return strings.ToLower(status.SubscriptionType)
}
