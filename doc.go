// Package buddhi decides how much effort a piece of work deserves, when to stop,
// and when a person must decide, within a daily budget of interruptions.
//
// A [Controller] takes each [Item] through seven decisions. The first that gives a
// [Disposition] ends the evaluation:
//
//  1. Is it worth acting on? If not, [Discarded].
//  2. How much effort, on which model?
//  3. Has it stopped changing in substance? If so, [Converged].
//  4. Can a model decide? If so, [ModelHandled], unless it is [Stopped] or [Postponed].
//  5. Can a person answer the question? If not, [InvalidAsk].
//  6. Was it settled elsewhere? If so, [ResolvedOOB].
//  7. Is it worth an interruption now? [Escalated] or [Denied].
//
// An item with children is a stream. It takes the same seven decisions, and its
// children take them only if it is [ModelHandled].
//
// All that is particular to a use comes in through five seams: [PolicyPack], [Router],
// [Store], [OOBSource] and [EscalationTransport]. Package naive has the reference's fill for each.
// [StandardPack] is the policy to start from, and package desk adds a database and an inbox.
package buddhi
