package text

import (
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge says that ReadAll met its limit.
var ErrTooLarge = errors.New("the file is too large")

// Reader gives a file that a person saved as UTF-8, without its byte-order mark.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll reads through Reader. If there are more than limit bytes, it gives the first of them and ErrTooLarge.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(Reader(r), int64(limit)+1))
	if err == nil && len(data) > limit {
		return data[:limit], ErrTooLarge
	}
	return data, err
}

// ReadFile is ReadAll for a file.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, limit)
}
