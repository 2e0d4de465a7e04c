package buddhi_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

func ExampleNew() {
	cfg := naive.Config()
	cfg.Pack.Budget = 0
	_, err := buddhi.New(cfg)
	fmt.Println(err)
	// Output: policy pack: the budget must be at least 1
}

func ExampleController_Evaluate() {
	controller, _ := buddhi.New(naive.Config())
	out, _ := controller.Evaluate(context.Background(), buddhi.Item{
		ID: "q1", Key: "schema/q1", Payload: "Drop the unused column?", Stakes: 0.5, Confidence: 0.1,
		Options: []string{"Drop it", "Keep it"}, Recommended: 1,
	}, buddhi.Grant{RoundsRemaining: 3})
	fmt.Println(out.Disposition, out.Reason, "★", out.Ask.Options[out.Ask.Recommended])
	// Output: ESCALATED confidence 0.70 >= bar 0.50 ★ Keep it
}

func ExampleController_EvaluateBatch() {
	cfg := naive.Config()
	cfg.Pack.Budget = 1
	controller, _ := buddhi.New(cfg)
	outcomes, _ := controller.EvaluateBatch(context.Background(), []buddhi.Item{
		{ID: "minor", Payload: "Rename it?", Stakes: 0.2}, {ID: "major", Payload: "Delete it?", Stakes: 0.8},
	}, buddhi.Grant{RoundsRemaining: 3})
	fmt.Println(outcomes[0].Disposition, outcomes[1].Disposition)
	// Output: DENIED ESCALATED
}

func ExampleController_Standing() {
	cfg := naive.Config()
	cfg.Pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {Ceiling: 2}}
	controller, _ := buddhi.New(cfg)
	standing, _ := controller.Standing(context.Background(), buddhi.Root.Child("any/repository"))
	fmt.Println(standing.Spent, standing.Ceiling, standing.Bar)
	// Output: 0 2 0.5
}

func ExampleController_Exclude() {
	ctx, item := context.Background(), buddhi.Item{Source: "bot", Payload: "Urgent?", Stakes: 1}
	controller, _ := buddhi.New(naive.Config())
	_ = controller.Exclude(ctx, "bot", buddhi.Transient)
	before, _ := controller.Evaluate(ctx, item, buddhi.Grant{})
	_ = controller.Retract(ctx, "bot")
	after, _ := controller.Evaluate(ctx, item, buddhi.Grant{})
	fmt.Println(before.Disposition, after.Disposition)
	// Output: DENIED ESCALATED
}

func ExamplePolicyPack_Condition() {
	pack := naive.Pack()
	pack.Trigger = func(item buddhi.Item) bool { return item.Source == "audit" }
	fmt.Println(pack.Condition(buddhi.Item{Source: "audit"}).Triggered)
	// Output: true
}

func ExampleParseQuietHours() {
	quiet, _ := buddhi.ParseQuietHours("22:00-07:30", time.UTC)
	fmt.Println(quiet.End(time.Date(2027, 1, 4, 23, 0, 0, 0, time.UTC)))
	// Output: 2027-01-05 07:30:00 +0000 UTC
}

func ExampleOutbox() {
	now, person := time.Date(2027, 1, 4, 23, 0, 0, 0, time.UTC), new(naive.Transport)
	quiet := buddhi.QuietHours{From: 22 * time.Hour, Until: 7 * time.Hour}
	outbox := buddhi.NewOutbox(person, quiet, func() time.Time { return now })
	_ = outbox.Deliver(context.Background(), []buddhi.Ask{{Key: "q1"}}) // As a Config's Transport, the controller calls this.
	fmt.Println(len(person.Asks()))
	now = quiet.End(now)
	_ = outbox.Flush(context.Background())
	fmt.Println(len(person.Asks()))
	// Output:
	// 0
	// 1
}

func ExampleAdapter() {
	adapter, _ := naive.NewAdapter(naive.Config(), naive.Items())
	items, _ := adapter.Ingest(context.Background())
	out, _ := adapter.RunEmbedded(context.Background(), items[2], buddhi.Grant{RoundsRemaining: 3})
	fmt.Println(out.Disposition, out.Routing)
	// Output: MODEL_HANDLED router=low; ceiling=high; stakes-based
}

func ExampleController_Evaluate_stream() {
	cfg := naive.Config()
	cfg.Pack.Partition, cfg.Pack.GrantsFlowDown = true, true
	controller, _ := buddhi.New(cfg)
	out, _ := controller.Evaluate(context.Background(), buddhi.Item{ID: "migration", Stakes: 0.5, Confidence: 0.9, Children: []buddhi.Item{
		{ID: "q1", Payload: "Drop the old table?", Stakes: 0.8, Confidence: 0.2},
	}}, buddhi.Grant{RoundsRemaining: 3})
	child := out.Children[0]
	fmt.Println(out.Disposition, child.Disposition, child.Effort, child.Ask.Scope)
	// Output: MODEL_HANDLED ESCALATED medium __global__/migration
}

func ExampleController_Evaluate_failedDelivery() {
	cfg, down := naive.Config(), errors.New("no network")
	cfg.Transport = buddhi.TransportFunc(func(context.Context, []buddhi.Ask) error { return down })
	controller, _ := buddhi.New(cfg)
	item := buddhi.Item{Key: "q1", Payload: "Deploy now?", Stakes: 0.8}
	out, err := controller.Evaluate(context.Background(), item, buddhi.Grant{})
	fmt.Println(out.Undelivered, errors.Is(err, buddhi.ErrDelivery))
	down = nil
	out, _ = controller.Evaluate(context.Background(), item, buddhi.Grant{})
	fmt.Println(out.Undelivered, out.Reason)
	// Output:
	// true true
	// false already admitted, not charged again
}

func ExampleController_Retract() {
	ctx := context.Background()
	controller, _ := buddhi.New(naive.Config())
	_ = controller.Exclude(ctx, "bot", buddhi.Permanent)
	_ = controller.Retract(ctx, "bot") // Lifts only a transient exclusion.
	out, _ := controller.Evaluate(ctx, buddhi.Item{Source: "bot", Payload: "Urgent?", Stakes: 1}, buddhi.Grant{})
	fmt.Println(out.Disposition, out.Reason)
	// Output: DENIED source 'bot' excluded
}

func ExampleConfig() {
	controller, _ := buddhi.New(buddhi.Config{
		Pack:  naive.Pack(),
		Store: new(naive.Store),
		Router: buddhi.RouterFunc(func(context.Context, buddhi.Item) (buddhi.Route, error) {
			return buddhi.Route{Effort: buddhi.Medium}, nil
		}),
		OOB: buddhi.OOBFunc(func(_ context.Context, item buddhi.Item) (bool, error) { return item.ID == "answered", nil }),
	})
	out, _ := controller.Evaluate(context.Background(), buddhi.Item{ID: "answered", Payload: "Which port?"}, buddhi.Grant{RoundsRemaining: 3})
	fmt.Println(out.Disposition, out.Model)
	// Output: RESOLVED_OOB naive-mid
}

func ExamplePolicyPack_Validate() {
	pack := naive.Pack()
	pack.Allocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root.Child("a"): {Reserve: 2}, buddhi.Root.Child("b"): {Reserve: 2}}
	fmt.Println(pack.Validate())
	// Output: the reserves in "__global__" come to 4, which is more than its ceiling of 3
}

func ExamplePolicyPack_Day() {
	pack := naive.Pack()
	pack.Zone = time.FixedZone("UTC+9", 9*60*60)
	fmt.Println(pack.Day(time.Date(2027, 1, 4, 23, 0, 0, 0, time.UTC)))
	// Output: 2027-01-05
}

func ExampleScope() {
	scope := buddhi.Root.Child("acme/shop").Child("12")
	parent, _ := scope.Parent()
	fmt.Println(scope, parent)
	// Output: __global__/acme%2Fshop/12 __global__/acme%2Fshop
}

func ExampleAskConfidence() {
	fmt.Println(buddhi.AskConfidence(0.5, 0.25))
	// Output: 0.625
}
