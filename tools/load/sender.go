package main

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/review"
)

// A sender delivers each webhook to one server, chosen blindly, and like GitHub never tries again.
type sender struct {
	ctx     context.Context
	client  *http.Client
	sending sync.WaitGroup

	mu      sync.Mutex
	servers []*server
	acked   []receipt
	failed  int
}

// A receipt is for a webhook that a server has acknowledged with 202.
type receipt struct {
	pr   string
	sent time.Time
}

func newSender(ctx context.Context) *sender {
	return &sender{ctx: ctx, client: &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
}

// route with no servers drops what follows.
func (p *sender) route(servers []*server) {
	p.mu.Lock()
	p.servers = servers
	p.mu.Unlock()
}

func (p *sender) post(kind string, payload []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.servers) == 0 {
		return
	}
	to, sent := p.servers[rand.IntN(len(p.servers))], time.Now()
	p.sending.Go(func() {
		status := p.send(to, kind, payload)
		event, _ := webhook.Parse(kind, payload)
		p.mu.Lock()
		defer p.mu.Unlock()
		switch status {
		case http.StatusAccepted:
			for _, number := range event.Numbers {
				p.acked = append(p.acked, receipt{review.Ref{Repo: event.Repo, Number: number}.String(), sent})
			}
		case http.StatusOK:
		default:
			p.failed++
		}
	})
}

func (p *sender) send(to *server, kind string, payload []byte) (status int) {
	address := to.address.Load()
	if address == nil {
		return 0
	}
	r, err := http.NewRequestWithContext(p.ctx, http.MethodPost, "http://"+*address+"/webhook", bytes.NewReader(payload))
	if err != nil {
		return 0
	}
	r.Header.Set("X-GitHub-Event", kind)
	r.Header.Set("X-Hub-Signature-256", webhook.Sign(webhookSecret, payload))
	reply, err := p.client.Do(r)
	if err != nil {
		return 0
	}
	defer reply.Body.Close()
	_, _ = io.Copy(io.Discard, reply.Body)
	return reply.StatusCode
}
