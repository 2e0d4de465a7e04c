// Package stories tells stories of pull requests, and has nothing but tests. Each file under testdata sets a scene and then
// runs real command lines, with real git, against the stand-in GitHub and a scripted model, on a virtual clock.
//
// A file is YAML: the keys of scene, and last the story, one step a line, quoted as in a shell.
// The steps are in doings, deeds and checks. A check that begins with "!" must not hold.
// Unless a scene says otherwise, Copilot reviews, CI passes, and the lines of package clitest are found and dealt with.
//
// Each story is told twice: on the command line, and through the step of buddhi serve (see server). There, review-pr runs
// a server with its flags as the settings, an answer is saved as the web inbox saves it, and "says" reads the server's log.
// Every story also has to satisfy package oracle.
package stories
