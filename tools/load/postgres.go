package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A cluster is a PostgreSQL server of the run's own, with the default settings.
// It listens only on a socket in its folder: a port could be taken while it is down.
type cluster struct{ dir string }

func startCluster() (*cluster, error) {
	dir, err := os.MkdirTemp("/tmp", "buddhi-postgres.")
	if err != nil {
		return nil, err
	}
	c := &cluster{dir: dir}
	if os.Geteuid() == 0 {
		err = exec.Command("chown", "postgres", dir).Run()
	}
	if err == nil {
		err = c.run("initdb", "--no-sync", "-A", "trust", "-U", "postgres")
	}
	if err == nil {
		err = c.control("start")
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return c, nil
}

func (c *cluster) url() string {
	return "postgres://postgres@/postgres?port=5432&host=" + c.dir
}

// crash ends the server with no checkpoint, and starts it again.
func (c *cluster) crash() error { return c.control("restart") }

func (c *cluster) remove() {
	_ = c.control("stop")
	_ = os.RemoveAll(c.dir)
}

func (c *cluster) control(verb string) error {
	return c.run("pg_ctl", "-l", filepath.Join(c.dir, "log"), "-w", "-m", "immediate",
		"-o", "-p 5432 -c listen_addresses= -k "+c.dir, verb)
}

func (c *cluster) run(program string, args ...string) error {
	path, err := exec.LookPath(program)
	if err != nil {
		return fmt.Errorf("%w; Debian keeps it in /usr/lib/postgresql/*/bin", err)
	}
	argv := append([]string{path, "-D", filepath.Join(c.dir, "data")}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		argv = append([]string{"runuser", "-u", "postgres", "--"}, argv...)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = c.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}
