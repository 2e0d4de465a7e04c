// Package giteatest runs a real, throwaway Gitea on the loopback address, one for each test binary.
// A package that uses it needs:
//
//	func TestMain(m *testing.M) { defer giteatest.Stop(); m.Run() }
package giteatest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
)

// Password is every account's.
const Password = "only-for-these-tests"

const (
	adminLogin = "root"
	patience   = 4 * time.Minute
	settings   = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = http://127.0.0.1:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$2$8
[webhook]
ALLOWED_HOST_LIST = loopback
[queue]
TYPE = channel
MAX_WORKERS = 8
[cron.update_checker]
ENABLED = false
[log]
LEVEL = warn
`
)

// Server is a running Gitea. Tests share it, so each makes accounts and repositories of its own.
type Server struct {
	URL  string // http://127.0.0.1:PORT
	Host string // 127.0.0.1:PORT

	home       string
	adminToken string
	accounts   atomic.Int64
	kill       context.CancelFunc
	ended      chan struct{}
}

var shared struct {
	once   sync.Once
	server Server
	err    error
}

// Start gives the test binary's server, which the first call starts.
func Start(tb testing.TB) *Server {
	tb.Helper()
	program := testenv.Program(tb, "gitea")
	shared.once.Do(func() { shared.err = shared.server.start(program) })
	if shared.err != nil {
		tb.Fatalf("could not start Gitea: %v\n%s", shared.err, shared.server.Log())
	}
	return &shared.server
}

// Stop ends the server, if one was started, and deletes its files.
func Stop() {
	s := &shared.server
	if s.ended != nil {
		s.kill()
		<-s.ended
	}
	_ = os.RemoveAll(s.home) // a hook that is still ending may keep a file
}

// Log gives the server's warnings and errors so far.
func (s *Server) Log() string {
	log, _ := os.ReadFile(filepath.Join(s.home, "output"))
	return string(log)
}

func (s *Server) start(program string) (err error) {
	if s.home, err = os.MkdirTemp("", "buddhi-gitea-"); err != nil {
		return err
	}
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	s.Host, s.URL = free.Addr().String(), "http://"+free.Addr().String()
	config := filepath.Join(s.home, "app.ini")
	err = errors.Join(os.WriteFile(config, fmt.Appendf(nil, settings, free.Addr().(*net.TCPAddr).Port), 0o600), free.Close())
	if err != nil {
		return err
	}
	run, err := newRunner(program, s.home)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(s.home, "output"))
	if err != nil {
		return err
	}
	defer log.Close()
	var ctx context.Context
	ctx, s.kill = context.WithCancel(context.Background())
	gitea := func(args string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, run.program, append([]string{"-w", s.home, "-c", config}, strings.Fields(args)...)...)
		// Each push starts Gitea three times as a hook, and much of a start goes to garbage collection.
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "USER=" + run.user, "TZ=UTC", "GOGC=400"}
		cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.home, log, log, run.attributes
		return cmd
	}
	admin := fmt.Sprintf("admin user create --admin --username %s --email %[1]s@example.com --password %s --must-change-password=false", adminLogin, Password)
	for _, step := range []string{"migrate", admin} {
		if err := gitea(step).Run(); err != nil {
			return fmt.Errorf("gitea %s: %w", step, err)
		}
	}
	s.ended = make(chan struct{})
	go func() {
		runtime.LockOSThread() // Linux ends the server with the thread that started it
		defer close(s.ended)
		_ = gitea("web").Run() // it ends by being killed
	}()
	return s.awaitAdmin()
}

func (s *Server) awaitAdmin() (err error) {
	for limit := time.After(patience); ; {
		if s.adminToken, err = s.newToken(adminLogin, []string{"all"}); err == nil {
			return nil
		}
		select {
		case <-s.ended:
			return errors.New("the server ended")
		case <-limit:
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Until polls for something that the server does in the background.
func Until(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}
