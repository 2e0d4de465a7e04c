package guard

import (
	"slices"
	"strings"
)

const ghOptions grammar = "R= X= F= H= q= t= p= b= s= repo= method= raw-field= field= header= input= jq= template= preview= hostname= cache= " +
	"branch= source= rebase force help"

// gh judges the commands with which GitHub's own program rewrites or deletes a branch.
func (sh *shell) gh(args []string, in string) {
	options := ghOptions
	if slices.Contains(args, "api") {
		options += " f=" // elsewhere -f is --force
	}
	a := options.read(args)
	if sh.overridden || len(a.operands) < 2 || a.has("help", "h") {
		return
	}
	var rule Rule
	switch command := a.operands[0] + " " + a.operands[1]; {
	case command == "pr update-branch" && switchedOn(a, "rebase"):
		rule = Rule{"gh pr update-branch --rebase", insteadOfUpdating}
	case (command == "pr checkout" || command == "repo sync") && switchedOn(a, "force", "f"):
		rule = Rule{"gh " + command + " --force", insteadOfResetting}
	case a.operands[0] == "api":
		rule = judgeRequest(a.operands[1], a, sh.requestBody(a, in))
	}
	if rule != (Rule{}) {
		sh.report(Violation{rule, sh.dir})
	}
}

func switchedOn(a arguments, names ...string) bool {
	o, ok := a.last(names...)
	return ok && o.value != "false"
}

// requestBody gives the fields and the input of "gh api" as one text, in lower case, without quotes or spaces, and with a colon after each key.
func (sh *shell) requestBody(a arguments, in string) string {
	var parts []string
	for _, o := range a.options {
		switch o.name {
		case "f", "F", "field", "raw-field":
			key, value, _ := strings.Cut(o.value, "=")
			if file, ok := strings.CutPrefix(value, "@"); ok {
				value = sh.read(file, in)
			}
			parts = append(parts, key+":"+value)
		case "input":
			parts = append(parts, sh.read(o.value, in))
		}
	}
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(parts, ","), `"`, "")), ""))
}

func judgeRequest(endpoint string, a arguments, body string) Rule {
	method, _ := a.last("X", "method")
	verb := strings.ToUpper(strings.TrimPrefix(method.value, "="))
	holds := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(body, text) })
	}
	forces := holds("force:true", "force]:true", "force:"+unknown) || strings.Contains(endpoint, "force=true")
	_, ref, isRef := strings.Cut(endpoint, "git/refs/")
	onBranch := isRef && (strings.HasPrefix(ref, "heads") || strings.HasPrefix(ref, unknown))
	mutates := strings.HasSuffix(endpoint, "graphql") && holds("mutation")
	switch {
	case onBranch && verb == "DELETE", mutates && holds("deleteref("):
		return Rule{"gh api, to delete a branch", insteadOfDeleting}
	case onBranch && verb != "GET" && forces, mutates && holds("updateref(", "updaterefs(") && forces:
		return Rule{"gh api, to force a branch", insteadOfForcing}
	case mutates && holds("updatepullrequestbranch(") && holds(":rebase"):
		return Rule{"gh api, to rebase a branch", insteadOfUpdating}
	}
	return Rule{}
}
