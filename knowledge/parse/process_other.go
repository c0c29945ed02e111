//go:build !unix

package parse

import (
	"os"
	"os/exec"
)

func startGroup(cmd *exec.Cmd) error { return cmd.Start() }

func killGroup(p *os.Process) error { return p.Kill() }
