package review

import "strings"

const markerOpen, markerClose = "<!-- buddhi:", " -->"

// Marked ends a comment with a hidden key, by which Buddhi finds its own writes again.
func Marked(body, key string) string { return body + "\n\n" + markerOpen + key + markerClose }

// Unmarked gives a comment without its hidden key.
func Unmarked(body string) string {
	if _, marked := MarkerOf(body); marked {
		body = body[:strings.LastIndex(body, markerOpen)]
	}
	return strings.TrimSpace(body)
}

// MarkerOf gives the key that ends a comment. Only the last line counts, so that a
// person who quotes one of Buddhi's comments is still heard.
func MarkerOf(body string) (key string, ok bool) {
	body = strings.TrimSpace(body)
	key, opened := strings.CutPrefix(body[strings.LastIndexByte(body, '\n')+1:], markerOpen)
	key, closed := strings.CutSuffix(key, markerClose)
	return key, opened && closed
}
