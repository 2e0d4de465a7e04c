package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
)

// A cluster is a PostgreSQL server of the run's own, with the default settings.
type cluster struct {
	dir  string
	port int
}

func startCluster() (*cluster, error) {
	dir, err := os.MkdirTemp("/tmp", "buddhi-postgres.")
	if err != nil {
		return nil, err
	}
	c := &cluster{dir: dir}
	if c.port, err = freePort(); err == nil && os.Geteuid() == 0 {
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
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", c.port)
}

// crash ends the server with no checkpoint, and starts it again.
func (c *cluster) crash() error { return c.control("restart") }

func (c *cluster) remove() {
	_ = c.control("stop")
	_ = os.RemoveAll(c.dir)
}

func (c *cluster) control(verb string) error {
	return c.run("pg_ctl", "-l", filepath.Join(c.dir, "log"), "-w", "-m", "immediate",
		"-o", fmt.Sprintf("-p %d -k %s -c listen_addresses=127.0.0.1", c.port, c.dir), verb)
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

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
