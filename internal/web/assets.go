package web

import (
	"embed"
	"mime"
	"net/http"
	"path"

	"github.com/buddhi/buddhi/internal/review"
)

//go:embed templates/*.html static
var files embed.FS

// assets is the style sheet, the script and the icon, by name. They are the same for everyone, and need no sign-in.
type assets map[string]asset

type asset struct {
	body    []byte
	version string
}

func loadAssets() (assets, error) {
	entries, err := files.ReadDir("static")
	loaded := assets{}
	for _, entry := range entries {
		body, err := files.ReadFile("static/" + entry.Name())
		if err != nil {
			return nil, err
		}
		loaded[entry.Name()] = asset{body, review.Digest(string(body))}
	}
	return loaded, err
}

func (a assets) address(name string) string { return "/static/" + name + "?v=" + a[name].version }

func (a assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	file, found := a[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, an old copy of the server may be asked for the new version.
	if r.URL.Query().Get("v") == file.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	_, _ = w.Write(file.body)
}
