package proc

import "syscall"

// A hidden console of its own survives the parent's, and keeps each child from opening a window.
func ownSession() *syscall.SysProcAttr {
	const createNoWindow = 0x08000000
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
}
