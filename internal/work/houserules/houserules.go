// Package houserules finds what a repository asks of those who change it, and which of that applies to which files.
// It reads through a function, and does no I/O of its own.
package houserules

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

const (
	// maxText bounds what For gives. A rule that would get less than minShare of it is left out.
	maxText  = 32 << 10
	minShare = 512
	// maxFiles bounds the files of each step of imports, and maxHops the steps.
	maxFiles = 500
	maxHops  = 5
)

// Read gives the text of those files that exist.
type Read func(paths []string) (map[string]string, error)

// Book holds the rules that may apply to some files.
type Book struct {
	// Own are the rules that the user has added by hand.
	Own []string

	instructions string
	rules        []rule // the nearest to the code first
	texts        map[string]string
}

// Load reads the rules of each folder that holds one of some files. Tree lists the repository's files, and instructions is the user's own word.
func Load(tree, files []string, instructions string, read Read) (Book, error) {
	folders := map[string]bool{}
	for _, file := range append(slices.Clip(files), "") {
		for dir := path.Dir(file); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	book := Book{instructions: tidy(instructions), texts: map[string]string{}}
	for _, name := range tree {
		if r, ok := ruleAt(name); ok && folders[r.folder] {
			book.rules = append(book.rules, r)
		}
	}
	slices.SortStableFunc(book.rules, func(a, b rule) int { return cmp.Compare(len(b.folder), len(a.folder)) })
	var wanted []string
	for _, r := range book.rules {
		wanted = append(wanted, r.path)
	}
	for hop := 0; hop <= maxHops && len(wanted) > 0; hop++ {
		texts, err := read(wanted[:min(len(wanted), maxFiles)])
		if err != nil {
			return book, err
		}
		for name, content := range texts {
			book.texts[name] = tidy(content)
		}
		wanted = nil
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			wanted = append(wanted, slices.DeleteFunc(imports(name, book.texts[name]), func(p string) bool { return book.texts[p] != "" })...)
		}
	}
	return book, nil
}

func tidy(content string) string {
	return strings.TrimSpace(text.Clean(strings.TrimPrefix(content, "\ufeff")))
}

type section struct{ heading, body string }

// For gives the rules that apply to some files, each under its source. The user's come first, and then the nearest to the code.
func (b Book) For(files []string) string {
	var sections []section
	shown, visited := map[string]bool{"": true}, map[string]bool{}
	show := func(source, body string) {
		if !shown[body] {
			shown[body] = true
			sections = append(sections, section{"From " + source + ":\n", body})
		}
	}
	if len(b.Own) > 0 {
		show("the owner's house rules", "- "+strings.Join(b.Own, "\n- "))
	}
	show("the instructions setting", b.instructions)
	for _, r := range b.rules {
		source := r.path
		if target, linked := link(r.path, b.texts[r.path]); linked && b.texts[target] != "" {
			source = target
		}
		if head, _ := frontMatter(b.texts[source]); !r.applies(head, files) {
			continue
		}
		for queue := []string{source}; len(queue) > 0; queue = queue[1:] {
			if name := queue[0]; !visited[name] {
				visited[name] = true
				_, body := frontMatter(b.texts[name])
				show(text.Line(name, 200), body)
				queue = append(queue, imports(name, body)...)
			}
		}
	}
	return fit(sections)
}

// fit shares the room, so that one long file cannot crowd out the others: only the longest are cut.
func fit(sections []section) string {
	var out strings.Builder
	most := maxText / minShare
	var rest string
	if len(sections) > most {
		sections, rest = sections[:most], fmt.Sprintf("(%d more did not fit.)\n", len(sections)-most)
	}
	sizes := make([]int, len(sections))
	for i, s := range sections {
		sizes[i] = len(s.heading) + len(s.body) + 2
	}
	slices.Sort(sizes)
	room, share := maxText-len(rest), maxText
	for i, size := range sizes {
		if share = room / (len(sizes) - i); size > share {
			break
		}
		room -= size
	}
	for _, s := range sections {
		out.WriteString(text.Cut(s.heading+s.body, share-2) + "\n\n")
	}
	return out.String() + rest
}
