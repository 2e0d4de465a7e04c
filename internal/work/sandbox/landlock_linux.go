package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const (
	// confineFlag makes this program confine itself, and then become the command that follows.
	confineFlag = "--confine-and-run"
	// Before these versions, Landlock cannot stop the truncation of a file, and a connection to a named socket.
	truncateABI, socketABI = 3, 9
)

// A process can only confine itself. This runs in any program that links the package, test binaries included.
func init() {
	if len(os.Args) > 3 && os.Args[1] == confineFlag {
		fmt.Fprintln(os.Stderr, "sandbox:", confineAndRun(os.Args[2], os.Args[3:]))
		os.Exit(127)
	}
}

type landlockRules struct {
	Read, Write []string
	// ScopesOnly leaves the files to bubblewrap.
	ScopesOnly bool
	// NoSockets refuses all Unix sockets but pairs, where the kernel cannot tell an agent's from the command's own.
	NoSockets bool
}

func (r landlockRules) wrapper() []string {
	rules, _ := json.Marshal(r) // strings and booleans always encode
	return []string{"/proc/self/exe", confineFlag, string(rules)}
}

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/shm"}

func landlockWrapper(v view, tmp string) ([]string, error) {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil || abi < truncateABI {
		return nil, errors.New("it needs Linux 6.2 or later, with Landlock turned on")
	}
	// Landlock itself keeps a command from the environment, memory and files of any process outside.
	v.add(readable, "/proc")
	v.add(writable, append(devices, tmp)...)
	rules := landlockRules{NoSockets: abi < socketABI}
	for _, path := range v.changes() {
		switch v.paths[path] {
		case readable:
			rules.Read = append(rules.Read, v.carve(path)...)
		case writable:
			rules.Write = append(rules.Write, v.carve(path)...)
		default:
		}
	}
	return rules.wrapper(), nil
}

// carve covers a path but for what is hidden in it, since Landlock can only allow.
func (v view) carve(path string) []string {
	whole := true
	for other, a := range v.paths {
		whole = whole && (a != hidden || !within(other, path))
	}
	if whole {
		return []string{path}
	}
	var parts []string
	entries, _ := os.ReadDir(path) // what cannot be listed stays closed
	for _, entry := range entries {
		part := filepath.Join(path, entry.Name())
		if a, ok := v.paths[part]; entry.Type()&fs.ModeSymlink == 0 && (!ok || a != hidden) {
			parts = append(parts, v.carve(part)...)
		}
	}
	return parts
}

// confineAndRun returns only if it fails.
func confineAndRun(encoded string, argv []string) error {
	var rules landlockRules
	if err := json.Unmarshal([]byte(encoded), &rules); err != nil {
		return err
	}
	runtime.LockOSThread() // the limits are this thread's, and exec keeps no other
	if err := rules.enforce(); err != nil {
		return err
	}
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return unix.Exec(path, argv, os.Environ())
}

func (r landlockRules) enforce() error {
	config := landlock.Config{Scoped: landlock.V9.Scoped}
	var rules []landlock.Rule
	if !r.ScopesOnly {
		config.HandledAccessFS = landlock.V9.HandledAccessFS
		rules = r.files()
	}
	fd, flags, err := config.BestEffort().NewRulesetFD(rules...)
	switch {
	case err != nil || fd < 0 && r.ScopesOnly:
		return err
	case fd < 0:
		return errors.New("the kernel has no Landlock")
	}
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), ll.LandlockRestrictSelf(fd, flags)); err != nil || r.ScopesOnly {
		return err
	}
	if r.NoSockets {
		if err := refuseSockets(); err != nil {
			return err
		}
	}
	// Root's capabilities reach past the files.
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

func (r landlockRules) files() []landlock.Rule {
	// Bundlers and test runners list the folders above their own, and stop if they may not.
	rules := []landlock.Rule{landlock.PathAccess(ll.AccessFSReadDir, "/")}
	for i, path := range slices.Concat(r.Read, r.Write) {
		info, err := os.Stat(path)
		switch write := i >= len(r.Read); {
		case err != nil:
		case write && info.IsDir():
			rules = append(rules, landlock.RWDirs(path).WithRefer().WithResolveUnix().IgnoreIfMissing())
		case write:
			rules = append(rules, landlock.RWFiles(path).WithIoctlDev().WithResolveUnix().IgnoreIfMissing())
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path).IgnoreIfMissing())
		default:
			rules = append(rules, landlock.ROFiles(path).IgnoreIfMissing())
		}
	}
	return rules
}

// refuseSockets also refuses io_uring and other architectures' calls, by which a socket could be made unseen.
func refuseSockets() error {
	const (
		load, equal, atLeast, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE, unix.BPF_RET
		// Offsets in struct seccomp_data.
		call, architecture, firstArgument = 0, 4, 16
		x32Calls                          = 0x40000000
	)
	native := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	filter := []unix.SockFilter{
		{Code: load, K: architecture},
		{Code: equal, K: native, Jf: 6},
		{Code: load, K: call},
		{Code: atLeast, K: x32Calls, Jt: 4},
		{Code: equal, K: unix.SYS_IO_URING_SETUP, Jt: 3},
		{Code: equal, K: unix.SYS_SOCKET, Jf: 3},
		{Code: load, K: firstArgument},
		{Code: equal, K: unix.AF_UNIX, Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
