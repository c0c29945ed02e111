//go:build unix

package eval

import (
	"os"
	"runtime"
	"syscall"
)

func peakMB(process *os.ProcessState) float64 {
	peak := float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // counts bytes, where the others count kilobytes
		return peak / 1024
	}
	return peak
}
