// Command reference writes the pages of docs/reference that come from the code: commands.md and settings.md.
// What stands above a page's marker is written by hand, and is kept.
//
//	go generate ./tools/reference
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

//go:generate go run .

// root is the module's folder, as go generate and go test see it.
const root = "../.."

const marker = "<!-- The rest is generated from the code by: go generate ./tools/reference -->\n"

var pages = map[string]func() (string, error){
	"docs/reference/commands.md": commands,
	"docs/reference/settings.md": settings,
}

func main() {
	for page := range pages {
		_, fresh, err := render(page)
		if err == nil {
			err = os.WriteFile(filepath.Join(root, page), []byte(fresh), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// render gives a page as it is, and as it should be.
func render(page string) (present, fresh string, err error) {
	content, err := os.ReadFile(filepath.Join(root, page))
	if err != nil {
		return "", "", err
	}
	present = strings.ReplaceAll(string(content), "\r\n", "\n")
	byHand, _, found := strings.Cut(present, marker)
	if !found {
		return "", "", fmt.Errorf("%s lacks the line %s", page, marker)
	}
	generated, err := pages[page]()
	return present, byHand + marker + generated, err
}

// row gives one line of a table.
func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// header gives the first two lines of a table.
func header(titles ...string) string {
	return "\n" + row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// code marks a value as code, unless it is empty.
func code(value string) string {
	if value == "" {
		return ""
	}
	return "`" + value + "`"
}
