package github

// The snapshot costs 2 points: only comments and threads have a connection nested in them.
const (
	actorFields    = `{ __typename login }`
	messageFields  = `id url body createdAt lastEditedAt viewerDidAuthor author ` + actorFields + ` editor ` + actorFields
	reactionFields = `{ ` + pageFields + ` nodes { content createdAt user ` + actorFields + ` } }`
	inlineFields   = `{ ` + pageFields + ` nodes { ` + messageFields + ` state originalCommit { oid } pullRequestReview { id } } }`
	runFields      = `workflowRun { databaseId url event workflow { id name } }`
	countFields    = `threadCount: reviewThreads { totalCount } reviewCount: reviews { totalCount } commentCount: comments { totalCount }`

	labelsField    = `labels(first: 100, after: $after) { ` + pageFields + ` nodes { name } }`
	reactionsField = `reactions(first: 100, after: $after) ` + reactionFields
	requestsField  = `timelineItems(first: 100, after: $after, itemTypes: [REVIEW_REQUESTED_EVENT, REVIEW_REQUEST_REMOVED_EVENT]) { ` + pageFields + `
  nodes { __typename ... on ReviewRequestedEvent ` + requestFields + ` ... on ReviewRequestRemovedEvent ` + requestFields + ` } }`
	requestFields = `{ id createdAt requestedReviewer { __typename ... on Bot { login } ... on User { login } } }`
	reviewsField  = `reviews(first: 100, after: $after) { totalCount ` + pageFields + `
  nodes { ` + messageFields + ` state submittedAt commit { oid } } }`
	commentsField = `comments(first: 100, after: $after) { totalCount ` + pageFields + `
  nodes { ` + messageFields + ` reactions(first: 20) ` + reactionFields + ` } }`
	threadsField = `reviewThreads(first: 100, after: $after) { totalCount ` + pageFields + `
  nodes { id path originalLine originalStartLine diffSide startDiffSide subjectType isResolved isOutdated viewerCanResolve resolvedBy ` + actorFields + `
    comments(first: 20) ` + inlineFields + ` } }`
	checksField = `statusCheckRollup { contexts(first: 100, after: $after) { ` + pageFields + ` nodes { __typename
  ... on CheckRun { id databaseId name status conclusion title summary text startedAt completedAt detailsUrl
    isRequired(pullRequestNumber: $number) checkSuite { app { slug } ` + runFields + ` } }
  ... on StatusContext { id context state description targetUrl createdAt
    isRequired(pullRequestNumber: $number) creator ` + actorFields + ` } } } }`
	suitesField = `checkSuites(first: 100, after: $after) { ` + pageFields + ` nodes { id status conclusion updatedAt ` + runFields + ` } }`

	snapshotQuery = `query Snapshot($owner: String!, $name: String!, $number: Int!, $head: String, $after: String) {
viewer { login }
repository(owner: $owner, name: $name) {
  url viewerPermission ` + settingsFields + `
  mergedCount: pullRequests(states: [MERGED]) { totalCount }
  pullRequest(number: $number) {
    id url title body createdAt state isDraft author ` + actorFields + `
    headRefName headRefOid baseRefName baseRefOid isCrossRepository maintainerCanModify
    mergeable mergeStateStatus reviewDecision mergeCommit { oid }
    isMergeQueueEnabled isInMergeQueue autoMergeRequest { enabledAt }
    headRef { target { oid } refUpdateRule { requiresSignatures } ` + openFromField + ` } ` + countFields + `
    headRepository { url viewerPermission ` + aboveField + ` }
    baseRef { ` + protectionFields + `
      ` + openFromField + `
      target { oid } ended: associatedPullRequests(states: [MERGED, CLOSED], last: 10) ` + endedFields + ` }
    ` + retargetsField + `
    ` + labelsField + `
    ` + reactionsField + `
    ` + requestsField + `
    ` + reviewsField + `
    ` + commentsField + `
    ` + threadsField + `
    commitCount: commits { totalCount }
    commits(last: 1) { nodes { commit { oid ` + checksField + ` ` + suitesField + ` } } }
} } }`

	// Until the head branch is known, $head is null and this lists every open pull request.
	aboveField = `pullRequests(states: [OPEN], baseRefName: $head, first: 100) { totalCount nodes { baseRefName } }`
	aboveQuery = `query Above($owner: String!, $name: String!, $number: Int!, $head: String) {
repository(owner: $owner, name: $name) { pullRequest(number: $number) { headRepository { ` + aboveField + ` } } } }`

	threadCommentsQuery = `query ThreadComments($id: ID!, $after: String) {
node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) ` + inlineFields + ` } } }`
	commentReactionsQuery = `query CommentReactions($id: ID!, $after: String) {
node(id: $id) { ... on IssueComment { ` + reactionsField + ` } } }`
)

// pageQuery asks for the next page of one connection, and for the head and the counts that it belongs to.
func pageQuery(field string) string {
	return `query SnapshotPage($owner: String!, $name: String!, $number: Int!, $after: String) {
repository(owner: $owner, name: $name) { pullRequest(number: $number) { headRefOid ` + countFields + ` ` + field + ` } } }`
}

func onLastCommit(field string) string {
	return `commits(last: 1) { nodes { commit { oid ` + field + ` } } }`
}
