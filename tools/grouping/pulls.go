package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

type pull struct {
	name     string // of its prompt and reply: the file, and its place there
	Findings []labelled
}

type labelled struct {
	ID, Author, Path, Body, Group string
	Line                          int
}

func load(paths []string) ([]pull, error) {
	var pulls []pull
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		read, err := readPulls(text.Reader(file), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		pulls = append(pulls, read...)
	}
	return pulls, nil
}

func readPulls(r io.Reader, stem string) ([]pull, error) {
	var pulls []pull
	for decoder := json.NewDecoder(r); decoder.More(); {
		number := len(pulls) + 1
		p := pull{name: fmt.Sprintf("%s-%02d", stem, number)}
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("pull request %d: %w", number, err)
		}
		if len(p.Findings) == 0 {
			return nil, fmt.Errorf("pull request %d has no findings", number)
		}
		seen := map[string]bool{"": true}
		for i, f := range p.Findings {
			p.Findings[i].Group = strings.TrimSpace(f.Group)
			if seen[f.ID] || f.Body == "" || p.Findings[i].Group == "" {
				return nil, fmt.Errorf("pull request %d: finding %d needs an id of its own, a body and a group", number, i+1)
			}
			seen[f.ID] = true
		}
		// A file tends to list a group's members together.
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(p.Findings), func(i, j int) { p.Findings[i], p.Findings[j] = p.Findings[j], p.Findings[i] })
		pulls = append(pulls, p)
	}
	return pulls, nil
}

func (p pull) request() review.ClassifyRequest {
	var req review.ClassifyRequest
	for _, f := range p.Findings {
		req.Findings = append(req.Findings, review.Finding{
			ID: review.FindingID(f.ID), Author: f.Author, Origin: review.FromReviewer, Path: f.Path, Line: f.Line, Text: f.Body,
		})
	}
	return req
}
