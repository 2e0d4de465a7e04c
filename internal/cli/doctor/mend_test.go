package doctor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

func TestADamagedDatabaseIsNamedAndRepaired(t *testing.T) {
	w := healthy(t, nil)
	w.Run("doctor", "--repair").Want(cmdutil.ExitOK, "No damage")
	path := w.Folders().Database()
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{"junk" + string(whole[4:]), strings.Repeat("junk", 4096)} {
		w.Write(path, content)
		w.Run("status").Want(cmdutil.ExitError, path, "buddhi doctor --repair")
		w.Run("doctor", "--json").Want(cmdutil.ExitNotReady, "buddhi.db is damaged", "buddhi doctor --repair")
		w.Run("doctor", "--repair").Want(cmdutil.ExitOK, path+".damaged-", "Ready to review.")
		w.Run("status").Want(cmdutil.ExitOK)
	}
	if kept, _ := filepath.Glob(path + ".damaged-*[0-9]"); len(kept) != 2 {
		t.Errorf("kept %q", kept)
	}
}

func cloneOf(w *clitest.World, pr *hub.PR) string {
	return filepath.Join(w.Folders().Cache, "clones", review.Digest(w.Ref(pr).Repo.Key())+".git")
}

func TestDoctorMakesADamagedCloneAgain(t *testing.T) {
	w := healthy(t, nil)
	w.Write(filepath.Join(cloneOf(w, w.OpenPR(hub.Files{"a.txt": "a\n"})), "info", "attributes"), "")
	w.Run("doctor", "--json").Want(cmdutil.ExitOK, "has been made again")
	if got := w.Run("doctor", "--json").Want(cmdutil.ExitOK); strings.Contains(got.Stdout, "made again") {
		t.Error(got)
	}
}

func TestAReadOnlyCacheIsNamedBeforeAnyoneIsSummoned(t *testing.T) {
	if runtime.GOOS == "windows" || os.Getuid() == 0 {
		t.Skip("a folder's mode does not bind this user")
	}
	w := clitest.New(t, clitest.Options{Repo: clitest.Shop()})
	pr := w.OpenPR(hub.Files{"a.txt": "a\n"})
	clones := filepath.Dir(cloneOf(w, pr))
	w.Write(filepath.Join(cloneOf(w, pr), "HEAD"), "junk")
	if err := os.Chmod(clones, 0o500); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(clones, 0o700) })
	w.Run("doctor", "--json").Want(cmdutil.ExitNotReady, "cannot write in "+clones)
	w.Run("review-pr", fmt.Sprint(pr.Number())).Want(cmdutil.ExitError, "cannot write in "+clones, "XDG_CACHE_HOME")
	if writes := w.Hub.Usage().Writes; writes != 0 {
		t.Errorf("%d writes to the forge", writes)
	}
}
