package giteatest

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// runner says how to run Gitea.
type runner struct {
	program, user string
	attributes    *syscall.SysProcAttr
}

// newRunner gives home to the user nobody when the tests run as root, since Gitea refuses root.
func newRunner(program, home string) (runner, error) {
	r := runner{program: program, attributes: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}}
	if os.Geteuid() != 0 {
		return r, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return r, err
	}
	uid, badUID := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, badGID := strconv.ParseUint(nobody.Gid, 10, 32)
	// That user may be unable to reach the folder where Gitea is installed.
	binary, unread := os.ReadFile(program)
	if err := errors.Join(badUID, badGID, unread); err != nil {
		return r, err
	}
	r.program, r.user = filepath.Join(home, "gitea"), nobody.Username
	r.attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return r, errors.Join(
		os.WriteFile(r.program, binary, 0o755),
		os.Chown(home, int(uid), int(gid)), os.Chown(filepath.Join(home, "app.ini"), int(uid), int(gid)),
	)
}
