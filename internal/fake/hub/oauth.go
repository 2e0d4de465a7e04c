package hub

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

type oauthState struct {
	clientID, secret string
	browser          *account
	grants           map[string]grant // by code
}

type grant struct {
	user      *account
	challenge string
}

// SetOAuthClient registers the client of the web flow at /login/oauth/authorize and /login/oauth/access_token.
func (h *Hub) SetOAuthClient(clientID, secret string) {
	defer h.enter()()
	h.oauth.clientID, h.oauth.secret, h.oauth.grants = clientID, secret, map[string]grant{}
}

// SignIn says whose browser arrives at the authorize page from now on. That person approves at once.
func (h *Hub) SignIn(login string) {
	defer h.enter()()
	h.oauth.browser = h.account(login)
}

func (c *call) authorize() reply {
	oauth := c.hub.oauth
	back, err := url.Parse(c.option("redirect_uri"))
	if err != nil || !back.IsAbs() || oauth.clientID == "" || c.option("client_id") != oauth.clientID {
		return c.fail(notFound())
	}
	query := back.Query()
	query.Set("state", c.option("state"))
	if oauth.browser == nil {
		query.Set("error", "access_denied")
	} else {
		code := fmt.Sprintf("code%d", c.hub.newID())
		oauth.grants[code] = grant{oauth.browser, c.option("code_challenge")}
		query.Set("code", code)
	}
	back.RawQuery = query.Encode()
	return c.redirect(back.String())
}

// exchangeCode answers 200 even when it refuses, as GitHub does.
func (c *call) exchangeCode() reply {
	oauth := c.hub.oauth
	form, _ := url.ParseQuery(string(c.body)) // a broken form is refused for its missing fields
	id, secret, basic := c.http.BasicAuth()
	if !basic {
		id, secret = form.Get("client_id"), form.Get("client_secret")
	}
	granted, known := oauth.grants[form.Get("code")]
	proof := sha256.Sum256([]byte(form.Get("code_verifier")))
	var answer map[string]string
	switch {
	case id != oauth.clientID || secret != oauth.secret:
		answer = map[string]string{"error": "incorrect_client_credentials"}
	case !known || granted.challenge != "" && granted.challenge != base64.RawURLEncoding.EncodeToString(proof[:]):
		answer = map[string]string{"error": "bad_verification_code"}
	default:
		delete(oauth.grants, form.Get("code"))
		answer = map[string]string{"access_token": c.hub.issueToken("gho", &credential{user: granted.user}), "token_type": "bearer"}
	}
	if strings.Contains(c.http.Header.Get("Accept"), "json") {
		return c.json(http.StatusOK, answer)
	}
	encoded := url.Values{}
	for name, value := range answer {
		encoded.Set(name, value)
	}
	return reply{http.StatusOK, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(encoded.Encode())}
}
