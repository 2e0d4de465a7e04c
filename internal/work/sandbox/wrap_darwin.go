package sandbox

import (
	"fmt"
	"strings"
)

var systemMeans = []Means{Seatbelt}

// The keychain's service is not among those that a command may look up. The last rule that matches decides.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read system-socket file-read-metadata sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-read* (vnode-type DIRECTORY))
(allow file-read* file-write-data file-ioctl (regex #"^/dev/(null|zero|u?random|tty|ptmx|dtracehelper|fd/[0-9]+)$"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.logger") (global-name "com.apple.logd") (global-name "com.apple.system.notification_center")
  (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// wrap gives the words that go before a command, and the name under which it sees its temporary folder.
// Paths go in as parameters, so that none is read as a part of the profile.
func wrap(_ Means, v view, tmp string) (wrapper []string, seenTmp string, err error) {
	v.add(writable, tmp)
	rules := map[access]string{
		hidden:   "deny file-read-data file-write*",
		readable: "allow file-read* file-map-executable",
		writable: "allow file-read* file-map-executable file-write* network-bind network-inbound network-outbound",
	}
	wrapper = []string{"/usr/bin/sandbox-exec"}
	var profile strings.Builder
	for i, path := range v.changes() {
		wrapper = append(wrapper, fmt.Sprintf("-DP%d=%s", i, path))
		fmt.Fprintf(&profile, "(%s (subpath (param \"P%d\")))\n", rules[v.paths[path]], i)
	}
	return append(wrapper, "-p", seatbeltBase+profile.String(), "--"), tmp, nil
}
