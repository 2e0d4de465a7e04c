package guard

import (
	"slices"
	"strings"
)

const (
	insteadOfUpdating  = "Leave the branch as it is: Buddhi merges the base in when GitHub requires that. To get the loop's commits, run `buddhi sync`."
	insteadOfRewriting = "Make the change in a new commit, or undo one with `git revert`, and push without force."
	insteadOfForcing   = "Push without force. If that is refused, the loop has pushed: commit on a new branch made from the remote one, and push that to the pull request's branch."
	insteadOfResetting = "Set changes aside with `git stash`, undo a commit with `git revert`, or catch up with `buddhi sync`."
	insteadOfDeleting  = "Keep the branch until the review ends: Buddhi deletes a pull request's branch once it has merged."
	insteadOfMoving    = "Start a branch under a new name with `git switch -c NAME START`."
)

const mergeOptions grammar = "m= F= s= X= S? message= file= strategy= strategy-option= cleanup= into-name= ff no-ff ff-only squash "

// judge gives the rule that one git subcommand breaks, if any.
func judge(subcommand string, args []string, settings gitSettings) (Rule, bool) {
	options, check := ruleFor(subcommand)
	if check == nil {
		return Rule{}, false
	}
	a := (options + " help").read(args)
	if a.has("help", "h") {
		return Rule{}, false
	}
	detail, instead := check(a, settings)
	return Rule{strings.TrimSpace("git " + subcommand + " " + detail), instead}, instead != ""
}

// A check gives the part of the command that is at fault and what to do instead, or nothing.
type check func(arguments, gitSettings) (detail, instead string)

func ruleFor(subcommand string) (grammar, check) {
	switch subcommand {
	case "rebase":
		return "s= X= x= C= S? r? onto= exec= strategy= strategy-option= whitespace= empty= abort quit skip show-current-patch",
			unless(insteadOfUpdating, "abort", "quit", "skip", "show-current-patch")
	case "cherry-pick":
		return "m= X= S? mainline= strategy= strategy-option= cleanup= abort quit skip", unless(insteadOfRewriting, "abort", "quit", "skip")
	case "filter-branch", "filter-repo":
		return "analyze version", unless(insteadOfRewriting, "analyze", "version")
	case "merge":
		return mergeOptions + "abort quit", checkMerge
	case "pull":
		return mergeOptions + "o= r? j? rebase no-rebase depth= upload-pack= server-option= dry-run", checkPull
	case "subtree":
		return "P= m= prefix= message=", checkSubtree
	case "replay":
		return "", unless(insteadOfUpdating)
	case "reset":
		return "hard keep merge soft mixed pathspec-from-file=", checkReset
	case "commit":
		return "m= F= C= c= t= S? u? message= file= author= date= template= reuse-message= reedit-message= fixup= squash= trailer= cleanup= amend no-amend dry-run", checkCommit
	case "push", "send-pack":
		return "o= push-option= repo= receive-pack= exec= recurse-submodules= force no-force force-with-lease no-force-with-lease " +
			"mirror no-mirror delete no-delete prune no-prune dry-run no-dry-run", checkPush
	case "fetch":
		return "o= j= depth= refmap= upload-pack= force no-force dry-run", checkFetch
	case "branch":
		return "u= t? set-upstream-to= sort= format= points-at= force no-force delete remotes", checkBranch
	case "checkout", "worktree":
		return "b= B= t? orphan= reason=", when(insteadOfMoving, "B")
	case "switch":
		return "c= C= t? create= orphan= force force-create=", when(insteadOfMoving, "C", "force-create")
	case "update-ref":
		return "m= stdin", checkUpdateRef
	}
	return "", nil
}

func unless(instead string, harmless ...string) check {
	return func(a arguments, _ gitSettings) (string, string) {
		if a.has(harmless...) {
			return "", ""
		}
		return "", instead
	}
}

func when(instead string, harmful ...string) check {
	return func(a arguments, _ gitSettings) (string, string) {
		if a.has(harmful...) {
			return "-" + harmful[0], instead
		}
		return "", ""
	}
}

func fastForwardOnly(a arguments, setting string) bool {
	if mode, ok := a.last("ff", "no-ff", "ff-only"); ok {
		return mode.name == "ff-only" && !a.has("squash")
	}
	return setting == "only" && !a.has("squash")
}

func checkMerge(a arguments, settings gitSettings) (string, string) {
	if a.has("abort", "quit") || fastForwardOnly(a, settings["merge.ff"]) {
		return "", ""
	}
	return "", insteadOfUpdating
}

func checkPull(a arguments, settings gitSettings) (string, string) {
	rebase, ok := a.last("rebase", "r", "no-rebase")
	rebases := ok && rebase.name != "no-rebase" && rebase.value != "false"
	if a.has("dry-run") || fastForwardOnly(a, settings["pull.ff"]) && !rebases {
		return "", ""
	}
	return "", insteadOfUpdating
}

func checkSubtree(a arguments, _ gitSettings) (string, string) {
	if len(a.operands) > 0 && slices.Contains([]string{"merge", "pull"}, a.operands[0]) {
		return a.operands[0], insteadOfUpdating
	}
	return "", ""
}

func checkReset(a arguments, _ gitSettings) (string, string) {
	if mode, ok := a.last("hard", "keep", "merge", "soft", "mixed"); ok && mode.name != "soft" && mode.name != "mixed" {
		return "--" + mode.name, insteadOfResetting
	}
	return "", ""
}

func checkCommit(a arguments, _ gitSettings) (string, string) {
	if a.on("amend") && !a.has("dry-run") {
		return "--amend", insteadOfRewriting
	}
	return "", ""
}

func checkPush(a arguments, settings gitSettings) (string, string) {
	refspecs, mirrors := a.operands, a.on("mirror")
	for key, value := range settings {
		if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".push") {
			refspecs = append(refspecs, value)
		}
		mirrors = mirrors || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".mirror") && value != "false"
	}
	switch {
	case a.on("dry-run", "n"):
		return "", ""
	case mirrors:
		return "--mirror", insteadOfForcing
	case a.on("force", "f") || a.on("force-with-lease") || slices.ContainsFunc(refspecs, forced):
		return "--force", insteadOfForcing
	case a.on("delete", "d") || a.on("prune") || slices.ContainsFunc(refspecs, func(r string) bool { return len(r) > 1 && r[0] == ':' }):
		return "--delete", insteadOfDeleting
	}
	return "", ""
}

func forced(refspec string) bool { return strings.HasPrefix(refspec, "+") }

func checkFetch(a arguments, _ gitSettings) (string, string) {
	if len(a.operands) < 2 || a.has("dry-run") {
		return "", ""
	}
	force := a.on("force", "f")
	for _, refspec := range a.operands[1:] {
		if _, target, _ := strings.Cut(refspec, ":"); (force || forced(refspec)) && isBranch(target) {
			return "forced into a local branch", "Fetch into the remote-tracking branch with a plain `git fetch`."
		}
	}
	return "", ""
}

func isBranch(ref string) bool {
	return ref != "" && (strings.HasPrefix(ref, "refs/heads/") || !strings.HasPrefix(ref, "refs/"))
}

// A plain -d, -m or -c is left alone: git refuses those when they would lose a commit.
func checkBranch(a arguments, _ gitSettings) (string, string) {
	force := a.on("force", "f")
	switch {
	case a.has("r", "remotes"):
		return "", ""
	case a.has("D") || force && a.has("d", "delete"):
		return "-D", insteadOfDeleting
	case force || a.has("M", "C"):
		return "--force", insteadOfMoving
	}
	return "", ""
}

func checkUpdateRef(a arguments, _ gitSettings) (string, string) {
	if a.has("stdin") || len(a.operands) > 0 && isBranch(a.operands[0]) {
		return "", insteadOfMoving
	}
	return "", ""
}
