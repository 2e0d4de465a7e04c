//go:build unix

package gitea_test

import (
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/web"
)

// serve starts a server, and gives its address once it has polled.
func (s *shop) serve(args ...string) (*clitest.Process, string) {
	server := s.Start(append([]string{"serve", "--listen", "127.0.0.1:0", "--repo", s.repo.URL, "--auto-merge", "--verbose"}, args...)...)
	s.Cleanup(func() { s.Log(&server.Err) })
	server.Err.Await(s, "msg=polled")
	return server, "http://" + regexp.MustCompile(`listen=(\S+)`).FindStringSubmatch(server.Err.String())[1]
}

// visitor is a browser without scripts.
type visitor struct {
	*shop
	client *http.Client
	at     *url.URL
	page   string
}

func (v *visitor) arrive(reply *http.Response, err error) {
	v.Helper()
	v.must(err)
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	v.must(err)
	v.at, v.page = reply.Request.URL, string(page)
}

func (v *visitor) get(address string) { v.arrive(v.client.Get(address)) }

// submit posts the page's hidden fields, and some others.
func (v *visitor) submit(path string, form url.Values) {
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(v.page, -1) {
		if !form.Has(field[1]) {
			form.Set(field[1], html.UnescapeString(field[2]))
		}
	}
	v.arrive(v.client.PostForm(v.at.ResolveReference(&url.URL{Path: path}).String(), form))
}

func (v *visitor) want(text string) {
	v.Helper()
	if !strings.Contains(v.page, text) {
		v.Fatalf("%s lacks %q:\n%s", v.at, text, v.page)
	}
}

func (s *shop) visitor() *visitor {
	jar, err := cookiejar.New(nil)
	s.must(err)
	return &visitor{shop: s, client: &http.Client{Jar: jar}}
}

func (v *visitor) logIn(person *giteatest.Account) {
	v.submit("/user/login", url.Values{"user_name": {person.Login}, "password": {giteatest.Password}})
}

func (s *shop) signIn(inbox string, person *giteatest.Account) *visitor {
	v := s.visitor()
	v.get(inbox)
	v.want("Sign in with Gitea")
	v.get(inbox + "/oauth/start")
	v.logIn(person)
	v.want("read:user")
	v.submit("/login/oauth/grant", url.Values{"granted": {"true"}})
	v.want("Sign out")
	return v
}

// The pull request opens after the first poll, and the next is five minutes away.
func TestServeIsWokenByWebhooksAndItsPeopleSignIn(t *testing.T) {
	s := newShop(t)
	var oauth struct {
		Client string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	callback := "http://" + free.Addr().String() + web.CallbackPath
	s.repo.Admin.Call("POST", "/user/applications/oauth2", body{"name": "Buddhi", "redirect_uris": []string{callback}, "confidential_client": true}, &oauth)
	s.Env["BUDDHI_OAUTH_CLIENT_ID"], s.Env["BUDDHI_OAUTH_CLIENT_SECRET"], s.Env["BUDDHI_WEBHOOK_SECRET"] = oauth.Client, oauth.Secret, "secret"
	s.Env["GITEA_TOKEN"] = s.repo.Member("robot", "write").Token
	clitest.Binary(t)
	s.must(free.Close())
	server, inbox := s.serve("--listen", free.Addr().String())
	s.addHook(inbox+"/webhook", "pull_request", "status")
	s.playBots()
	s.open(files{"keep.txt": clitest.Doubt})
	server.Err.Await(t, `msg="now waiting"`)

	reader := s.signIn(inbox, s.repo.Member("reader", "read"))
	if reader.get(inbox + "/board"); strings.Contains(reader.page, "Add a cart") {
		t.Error("someone who may only read sees the pull request")
	}
	author := s.signIn(inbox, s.author)
	author.want("How long are carts kept?")
	author.submit("/questions/1", url.Values{"option": {"1"}})
	server.Err.Await(t, `msg="now merged"`)
	s.wantOnMain(files{"keep.txt": "90 days\n"})
	if log := server.Err.String(); strings.Contains(log, "GitHub") || strings.Contains(log, "webhook malformed") {
		t.Error("the log names GitHub, or a delivery that could not be read")
	}
}

func TestServeFindsAPullRequestByPolling(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"cart.txt": clitest.Fixed})
	server, _ := s.serve()
	server.Err.Await(t, `msg="now merged"`)
	s.wantOnMain(files{"cart.txt": clitest.Fixed})
}

func TestServeObeysCommentsBeforeItMerges(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"cart.txt": clitest.Fixed})
	s.author.Comment(s.pr, "/buddhi merge off")
	s.repo.Member("reader", "read").Comment(s.pr, "/buddhi merge on")
	server, _ := s.serve()
	server.Err.Await(t, `msg="now ready"`)
	s.wantComments("Merging is off:", 1)
	s.wantComments("Merging is on:", 0)
}
