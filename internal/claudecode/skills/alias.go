//go:build ignore

// Alias writes the open-pr skill, which is create-pr under another name.
package main

import (
	"bytes"
	"log"
	"os"
)

func main() {
	content, err := os.ReadFile("plugin/skills/create-pr/SKILL.md")
	if err != nil {
		log.Fatal(err)
	}
	// The model is offered only one of the two.
	content = bytes.Replace(content, []byte("name: create-pr\n"), []byte("name: open-pr\ndisable-model-invocation: true\n"), 1)
	if err := os.WriteFile("plugin/skills/open-pr/SKILL.md", content, 0o644); err != nil {
		log.Fatal(err)
	}
}
