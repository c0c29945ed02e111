//go:build unix

package parse

import (
	"os"
	"os/exec"
	"syscall"
)

// startGroup starts cmd so that it can be killed with its children, and at a low
// priority, so that questions are answered first while a sync runs.
func startGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, 5)
	return nil
}

func killGroup(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
