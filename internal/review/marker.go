package review

import "strings"

const markerOpen, markerClose = "<!-- buddhi:", " -->"

// Byline tells readers that a text under a person's name is Buddhi's. It mentions nobody, so it starts no bot.
const Byline = "<sub>Written by Buddhi, an automated assistant, on behalf of this account.</sub>"

// Marked ends a comment with the byline, and with a hidden key by which Buddhi finds its own writes again.
// All that Buddhi posts goes through it, but for a summons, which must stay bare.
func Marked(body, key string) string { return Signed(body) + "\n\n" + markerOpen + key + markerClose }

// Signed ends a text with the byline, once. It is for a text that needs no key, such as a description.
func Signed(body string) string { return Unmarked(body) + "\n\n" + Byline }

// Unmarked gives a comment without its byline and its hidden key. The first release wrote no byline.
func Unmarked(body string) string {
	if _, marked := MarkerOf(body); marked {
		body = strings.TrimSpace(body)
		body = body[:strings.LastIndexByte(body, '\n')+1]
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(body), Byline))
}

// Extended adds paragraphs to a comment, above its byline and its key if it has them.
func Extended(body string, paragraphs ...string) string {
	words := Unmarked(body)
	ending := strings.TrimPrefix(strings.TrimSpace(body), words)
	return strings.TrimSpace(strings.Join(append([]string{words}, paragraphs...), "\n\n") + ending)
}

// MarkerOf gives the key that ends a comment. Only the last line counts, so that a
// person who quotes one of Buddhi's comments is still heard.
func MarkerOf(body string) (key string, ok bool) {
	body = strings.TrimSpace(body)
	key, opened := strings.CutPrefix(body[strings.LastIndexByte(body, '\n')+1:], markerOpen)
	key, closed := strings.CutSuffix(key, markerClose)
	return key, opened && closed
}
