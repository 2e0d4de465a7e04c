package giteatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
)

// Body is a request's JSON object.
type Body map[string]any

// Account is a user with a token. A call that the server refuses fails the test that made the account.
type Account struct {
	Login, Token string

	tb     testing.TB
	server *Server
}

// Admin gives the server's administrator.
func (s *Server) Admin(tb testing.TB) *Account {
	return &Account{Login: adminLogin, Token: s.adminToken, tb: tb, server: s}
}

// Account makes a user who is no administrator. Its login is name and a number.
// Its token has the scopes given, or else the three that the review loop needs.
func (s *Server) Account(tb testing.TB, name string, scopes ...string) *Account {
	tb.Helper()
	a := &Account{Login: fmt.Sprintf("%s%d", name, s.accounts.Add(1)), tb: tb, server: s}
	s.Admin(tb).Call("POST", "/admin/users", Body{
		"username": a.Login, "email": a.Login + "@example.com", "password": Password, "must_change_password": false,
	}, nil)
	if len(scopes) == 0 {
		scopes = []string{"write:repository", "write:issue", "read:user"}
	}
	return a.WithScopes(scopes...)
}

// WithScopes gives the same user with a new token.
func (a *Account) WithScopes(scopes ...string) *Account {
	a.tb.Helper()
	token, err := a.server.newToken(a.Login, scopes)
	if err != nil {
		a.tb.Fatal(err)
	}
	return &Account{Login: a.Login, Token: token, tb: a.tb, server: a.server}
}

// Call sends a request to a path below /api/v1, and decodes the reply into out, unless that is nil.
func (a *Account) Call(method, path string, body Body, out any) {
	a.tb.Helper()
	if err := a.Try(method, path, body, out); err != nil {
		a.tb.Fatal(err)
	}
}

// Try is Call for a request that may be refused, or that is sent from another goroutine.
func (a *Account) Try(method, path string, body Body, out any) error {
	return a.server.call(a.Login, a.Token, method, path, body, out)
}

func (s *Server) newToken(login string, scopes []string) (string, error) {
	var token struct{ SHA1 string }
	body := Body{"name": fmt.Sprint("test", s.accounts.Add(1)), "scopes": scopes}
	err := s.call(login, Password, "POST", "/users/"+login+"/tokens", body, &token)
	return token.SHA1, err
}

func (s *Server) call(login, secret, method, path string, body Body, out any) error {
	var data []byte
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequest(method, s.URL+"/api/v1"+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	req.SetBasicAuth(login, secret)
	req.Header.Set("Content-Type", "application/json")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	switch data, err = io.ReadAll(res.Body); {
	case err == nil && res.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s as %s: %d %s", method, path, login, res.StatusCode, data)
	case err != nil || out == nil:
		return err
	}
	return json.Unmarshal(data, out)
}
